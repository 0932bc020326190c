programs: [adb, fastboot, heimdall, pm, esptool, esptool.py, idf.py, espefuse, espefuse.py, nrfjprog, st-flash, idevicerestore, simctl, devicectl,
  avdmanager, emulator, cmd, recovery, ideviceinstaller, ios-deploy, idb, tidevice, pymobiledevice3, idevicebackup2, cfgutil, flutter]
rules:
  - id: base:wipe_device
    severity: High
    description: Erases or overwrites the storage of the attached phone or board.
    program: [fastboot]
    command: erase|format*|flash|flashall|update|wipe-super|delete-logical-partition
    or:
      - {program: [fastboot], valued: [-s], flags: {any: [-w]}}
      - {program: [fastboot], command: flashing|oem lock|unlock|unlock_critical}
      - {program: [heimdall], command: flash}
      - {program: [esptool, esptool.py, idf.py], command: erase_flash|erase-flash|erase_region|erase-region}
      - {program: [espefuse, espefuse.py], command: "burn*"}
      - {program: [nrfjprog], flags: {any: [-e, --eraseall, --recover]}}
      - {program: [st-flash], command: erase}
      - {program: [idevicerestore], flags: {any: [-e, --erase]}}
      - {program: [cfgutil], command: erase|restore}
      - {program: [idevicebackup2], command: restore|erase}
      - {program: [recovery], flags: {any: [--wipe_data]}}
      - {program: [cmd], command: testharness enable}
    match: [fastboot erase userdata, fastboot -w, adb shell recovery --wipe_data, fastboot flashing unlock, esptool.py --port /dev/ttyUSB0 erase_flash]
    no_match: [fastboot devices, esptool.py chip_id]

  - id: base:clear_device_app
    severity: High
    description: Deletes all that the app has stored on the device.
    alternative: adb install -r <apk>
    alternative_info: Installing over the app keeps its data, on iOS too.
    program: [adb, pm]
    command: uninstall
    flags: {none: [-k]}
    or:
      - {program: [pm], command: clear, flags: {none: [--cache-only]}}
      - {program: [cmd], command: package uninstall|clear, flags: {none: [-k, --cache-only]}}
      - {program: [simctl, ideviceinstaller, idb, tidevice], command: uninstall}
      - {program: [devicectl], command: device uninstall}
      - {program: [pymobiledevice3], command: apps uninstall}
      - {program: [ideviceinstaller], flags: {any: [-U, --uninstall]}}
      - {program: [ios-deploy], flags: {any: [-r, --uninstall, "-9", --uninstall_only]}}
      - {program: [cfgutil], command: remove-app}
      # It uninstalls the app first.
      - {program: [flutter], command: install, flags: {none: [-h]}}
    match:
      - adb uninstall com.example.app
      - adb -s emulator-5554 shell pm clear com.example.app
      - adb shell cmd package uninstall com.example.app
      - xcrun simctl uninstall booted com.example.app
      - xcrun devicectl device uninstall app --device "$PHONE" com.example.app
      - ideviceinstaller -U com.example.app
      - ios-deploy --uninstall_only --bundle_id com.example.app
      - flutter install
    no_match:
      - adb install -r app-debug.apk
      - adb shell pm uninstall -k com.example.app
      - adb shell pm clear --cache-only com.example.app
      - adb shell pm list packages
      - xcrun simctl install booted Shop.app
      - ideviceinstaller -u "$PHONE" -l
      - flutter run

  - id: vm:erase_simulator
    severity: High
    description: Erases a simulated phone, with its apps and their data.
    program: [simctl, idb]
    command: erase|delete|delete-all
    operands: {none: [unavailable]}
    or:
      - {program: [avdmanager], command: delete avd}
      - {program: [avdmanager], command: create avd, flags: {any: [-f, --force]}}
      # The emulator's long flags have one dash, so -wipe-data is -w with a value. A value of -n keeps -no-window whole.
      - {program: [emulator], valued: [-w, -n], flags: {any: [-w=ipe-data]}}
    match: [xcrun simctl erase all, emulator -avd Pixel -no-window -wipe-data, avdmanager create avd -n Pixel -k "$IMAGE" --force]
    no_match: [xcrun simctl delete unavailable, emulator -avd Pixel -no-window -writable-system, avdmanager create avd -n Pixel -k "$IMAGE"]
