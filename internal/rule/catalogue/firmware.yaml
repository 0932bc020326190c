programs: [efibootmgr, bootctl, flashrom, flash_erase, flash_eraseall, ubiformat, mtd, firstboot, mt]
rules:
  - id: base:remove_boot_entry
    severity: High
    description: Removes a boot entry or the boot loader, without which the system may not start.
    alternative: efibootmgr --inactive --bootnum <number>
    alternative_info: Switches the entry off, and keeps it.
    program: [efibootmgr]
    valued: [-b, -L, -l, -d]
    flags: {any: [-B, --delete-bootnum, -O, --delete-bootorder]}
    or:
      - {program: [bootctl], command: remove}
    match: [efibootmgr -b 0002 -B]
    no_match: [efibootmgr -v]

  - id: base:overwrite_flash
    severity: Critical
    description: Erases or rewrites a flash chip or a tape; a device with bad firmware no longer starts.
    alternative: flashrom -p <programmer> -r <new file>
    alternative_info: Saves what the chip holds first.
    program: [flashrom]
    valued: [-p, -c, -r, -v, -o]
    flags: {any: [-w, --write, -E, --erase]}
    or:
      - {program: [flash_erase, flash_eraseall, ubiformat], operands: {any: ["*"]}}
      - {program: [mtd], command: erase|write}
      - {program: [mt], command: erase}
      - {program: [firstboot]}
    match: [flashrom -p internal -w bios.bin]
    no_match: [flashrom -p internal -r bios.bin]
