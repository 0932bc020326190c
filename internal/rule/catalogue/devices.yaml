programs: [adb, fastboot, heimdall, pm, esptool, esptool.py, idf.py, espefuse, espefuse.py, nrfjprog, st-flash, idevicerestore, xcrun, simctl, avdmanager]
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
    match: [fastboot erase userdata, fastboot flashing unlock, esptool.py --port /dev/ttyUSB0 erase_flash]
    no_match: [fastboot devices, esptool.py chip_id]

  - id: base:clear_device_app
    severity: Medium
    description: Deletes all that the app has stored on the device.
    alternative: adb shell pm uninstall -k <package>
    alternative_info: Removes the app, and keeps its data.
    program: [adb, pm]
    command: uninstall
    flags: {none: [-k]}
    or:
      - {program: [pm], command: clear, flags: {none: [--cache-only]}}
    match: [adb uninstall com.example.app, adb shell pm clear com.example.app]
    no_match: [adb uninstall -k com.example.app, adb shell pm list packages]

  - id: vm:erase_simulator
    severity: Medium
    description: Erases a simulated phone, with its apps and their data.
    program: [xcrun]
    command: simctl erase|delete
    operands: {none: [unavailable]}
    or:
      - {program: [simctl], command: erase|delete, operands: {none: [unavailable]}}
      - {program: [avdmanager], command: delete avd}
    match: [xcrun simctl erase all]
    no_match: [xcrun simctl delete unavailable]
