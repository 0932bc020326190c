programs: [fdisk, cfdisk, sfdisk, gdisk, cgdisk, sgdisk, parted, gpart, partprobe, blockdev]
except:
  - flags: {any: [--version]}
  - {program: [fdisk, cfdisk, sfdisk, gdisk, cgdisk, sgdisk, parted], operands: {any: ["*.img|*.raw"], none: ["/dev/*"]}}
rules:
  - id: fs:fdisk_disk_modify
    severity: Critical
    description: Edits the partition table; files on a changed partition can be lost.
    alternative: fdisk -l <device>
    alternative_info: Shows the table and changes nothing.
    program: [fdisk]
    flags: {none: [-l, --list, -x, --list-details, -s, --getsz]}
    operands: {any: ["*"]}
    or:
      - {program: [cfdisk], flags: {none: [-r, --read-only]}, operands: {any: ["*"]}}
      - {program: [gpart], command: delete|destroy|restore}
    match: [fdisk /dev/sdb, cfdisk /dev/sdb]
    no_match: [fdisk -l /dev/sdb, gpart show]

  - id: fs:sfdisk_disk_modify
    severity: Critical
    description: Rewrites the partition table; files on a changed partition can be lost.
    alternative: sfdisk --dump <device> > <new file>
    alternative_info: Saves the table, so that it can be put back.
    program: [sfdisk]
    flags:
      none: [-l, --list, -d, --dump, -J, --json, -s, --show-size, -g, --show-geometry, -F, --list-free, -V, --verify, -n, --no-act,
        -B, --backup-pt-sectors, -A, --activate, --part-type, --part-label, --part-uuid, --part-attrs, --disk-id]
    operands: {any: ["*"]}
    or:
      - {program: [sfdisk], flags: {any: [--delete], none: [-n, --no-act]}}
    match:
      - sfdisk /dev/sdb < table.txt
      - sfdisk --delete /dev/sdb 2
      - sfdisk --verify --delete /dev/sdb 2
    no_match: [sfdisk -d /dev/sda, sfdisk --no-act /dev/sdb]

  - id: fs:gdisk_disk_modify
    severity: Critical
    description: Edits or erases the GPT partition table; files on a changed partition can be lost.
    alternative: sgdisk --backup=<new file> <device>
    alternative_info: Saves the table, so that it can be put back.
    program: [gdisk, cgdisk]
    flags: {none: [-l]}
    operands: {any: ["*"]}
    or:
      - program: [sgdisk]
        valued: [-d, -l, -R, -b, -c, -n, -t, -i]
        flags:
          any: [-z, --zap, -Z, --zap-all, -o, --clear, -d, --delete, -l, --load-backup, -m, --gpttombr]
          none: [-P, --pretend]
      - {program: [sgdisk], valued: [-R, -b, -c], flags: {any: [-R, --replicate]}} # It writes in spite of --pretend.
    match:
      - gdisk /dev/sdb
      - sgdisk --zap-all /dev/sdb
      - sgdisk --pretend -R /dev/sdc /dev/sdb
    no_match:
      - gdisk -l /dev/sdb
      - sgdisk -p /dev/sdb
      - sgdisk --pretend -d 2 /dev/sdb

  - id: fs:parted_disk_modify
    severity: Critical
    description: Changes the partition table at once; files on a changed partition can be lost.
    alternative: parted <device> print
    alternative_info: Shows the table and changes nothing.
    program: [parted]
    operands: {any: [mklabel|mktable|mkpart|mkpartfs|mkfs|rm|resize|resizepart]}
    or:
      # With no command it starts an editor, as fdisk does.
      - program: [parted]
        flags: {none: [-l, --list]}
        operands: {any: ["/dev/*"], none: [p|print|align-check|help|version|set|toggle|name|disk_set]}
    match: [parted /dev/sdb mklabel gpt, parted -s /dev/sdb -- rm 2]
    no_match: [parted /dev/sdb unit s print, parted -l]

  - id: fs:partprobe_disk_update
    group: fs-strict
    severity: High
    description: Makes the kernel read the partition table again, under file systems that may be in use.
    program: [partprobe]
    flags: {none: [-d, --dry-run]}
    match: [partprobe /dev/sdb]
    no_match: [partprobe -d -s]

  - id: fs:blockdev_disk_modify
    group: fs-strict
    severity: High
    description: Changes how the kernel treats a disk that may be in use.
    program: [blockdev]
    flags: {any: ["--set*", --rereadpt, --flushbufs]}
    match: [blockdev --setro /dev/sdb]
    no_match: [blockdev --getsize64 /dev/sdb]
