programs: [ddrescue, dd_rescue, dcfldd, dc3dd, pv, bmaptool, e2image, ntfsclone, partclone.*, fsarchiver, woeusb, ventoy, Ventoy2Disk.sh,
  rpi-imager, caligula, createinstallmedia]
rules:
  - id: fs:write_disk_image
    severity: Critical
    description: Writes an image to a disk, over its partitions and files.
    alternative: lsblk -f
    alternative_info: Check first that the device is the one you mean.
    program: [ddrescue, dd_rescue, e2image, woeusb, rpi-imager]
    command: "* /dev/*"
    operands: {none: [/dev/null]}
    or:
      - {program: [bmaptool], command: "copy * /dev/*"}
      - {program: [dcfldd, dc3dd], operands: {any: ["of=/dev/*|hof=/dev/*|wipe=*"], none: [of=/dev/null]}}
      - {program: [pv, ntfsclone, partclone.*], flags: {any: ["-o|-O|--output|--overwrite=/dev/*"], none: ["-o|--output=/dev/null"]}}
      - {program: [fsarchiver], command: restfs}
      - {program: [ventoy, Ventoy2Disk.sh], flags: {any: [-i, -I]}}
      - {program: [caligula], command: burn}
      - {program: [createinstallmedia], flags: {any: [--volume]}}
    except:
      - {program: [ddrescue, dd_rescue], command: "* /dev/null"}
    match:
      - ddrescue -f disk.img /dev/sdb rescue.map
      - pv image.iso -o /dev/sdb
      - caligula burn debian.iso
    no_match: [ddrescue /dev/sdb disk.img rescue.map, ddrescue -f /dev/sdb /dev/null rescue.map, pv /dev/sdb]
