programs: [wipefs, blkdiscard, badblocks, hdparm, nvme, sg_format, sg_sanitize, nwipe, f3probe, systemd-repart, wodim, cdrecord, cdrskin,
  dvd+rw-format, fio, blkzone, sedutil-cli]
except:
  - {program: [wipefs], flags: {any: [-n, --no-act]}}
  - flags: {any: [--version]}
  - {program: [nvme], flags: {any: [-h]}}
  - {program: [nvme, sg_format, sg_sanitize], flags: {any: [--dry-run]}}
rules:
  - id: fs:wipe_signatures
    severity: Critical
    description: Erases the marks by which a file system, an array or a partition table is recognised.
    alternative: wipefs --all --no-act <device>
    alternative_info: Lists the marks, and erases none.
    runnable: <same> --no-act <rest>
    program: [wipefs]
    valued: [-t, -O]
    flags: {any: [-a, --all, -o, --offset]}
    match: [wipefs -a /dev/sdb]
    no_match: [wipefs /dev/sdb, wipefs --all --no-act /dev/sdb]

  - id: fs:erase_disk
    severity: Critical
    description: Erases the blocks of the disk beyond recovery.
    alternative: lsblk -f
    alternative_info: Check first that the device is the one you mean.
    program: [blkdiscard]
    operands: {any: ["*"]}
    or:
      - {program: [nwipe], flags: {none: [-h, -V]}}
      - {program: [badblocks], valued: [-o, -i, -t], flags: {any: [-w]}}
      - {program: [hdparm], flags: {any: ["--security-erase*", "--trim-sector-ranges*", --write-sector, --make-bad-sector, "--sanitize-*erase", "--sanitize-crypto*", "--sanitize-overwrite*"]}}
      - {program: [nvme], command: format|sanitize|delete-ns|write|write-zeroes|write-uncor}
      - {program: [sg_format], flags: {any: [-F, --format, -r, --resize]}}
      - {program: [sg_sanitize], flags: {any: [-B, --block, -C, --crypto, -O, --overwrite]}}
      - {program: [f3probe], flags: {any: [-n, --destructive]}}
      - {program: [systemd-repart], flags: {any: [--empty=force, --factory-reset], all: [--dry-run=no|false|0]}}
      - {program: [wodim, cdrecord, cdrskin], operands: {any: ["blank=*"], none: [blank=help]}}
      - {program: [dvd+rw-format], operands: {any: ["/dev/*"]}}
      - {program: [blkzone], command: reset}
      - {program: [fio], flags: {all: ["--filename=/dev/*", "--rw|--readwrite=*write*|*rw|*trim*"], none: [--readonly, --filename=/dev/null|/dev/shm/*]}}
      - {program: [sedutil-cli], flags: {any: ["--yesIreallywanttoERASE*", --revertTPer]}}
    match:
      - blkdiscard /dev/sdb
      - badblocks -wsv /dev/sdb
      - nvme format /dev/nvme0n1
      - wodim dev=/dev/sr0 blank=fast
      - fio --name=bench --filename=/dev/sdb --rw=randwrite
    no_match:
      - badblocks -nsv /dev/sdb
      - hdparm -I /dev/sda
      - nvme sanitize-log /dev/nvme0
      - fio --name=bench --filename=/dev/sdb --rw=randread
      - wodim dev=/dev/sr0 disc.iso
      - nvme format -h
