programs: [mdadm]
grammar: {valued: [-l, -n, -x, -c, -e, -u]}
rules:
  - id: fs:raid_overwrite
    severity: Critical
    description: Erases or replaces the record of an array on its disks, which puts its data out of reach.
    alternative: mdadm --examine <device>
    alternative_info: Shows which array the disk belongs to.
    flags: {any: ["--zero*", -C, --create, -B, --build]}
    match: [mdadm --zero-superblock /dev/sdc, mdadm --create /dev/md0 -l1 -n2 /dev/sdb /dev/sdc, mdadm --zero /dev/sdc]
    no_match: [mdadm --detail /dev/md0]

  - id: fs:raid_degrade
    severity: High
    description: Stops an array, or takes a disk and its redundancy out of it.
    alternative: mdadm --detail <array>
    alternative_info: Shows whether the other disks are healthy.
    flags:
      any: [-S, --stop, -f, --fail, --set-faulty, -r, --remove, -Z, --array-size]
      none: [-A, --assemble, -F, --monitor, -I, --incremental]
    or:
      - flags: {all: [-I|--incremental, -f|--fail]}
    match:
      - mdadm --stop /dev/md0
      - mdadm /dev/md0 --fail /dev/sdb
      - mdadm -If sdb
    no_match:
      - mdadm -A -f /dev/md0
      - mdadm /dev/md0 --add /dev/sdd
      - mdadm -I -r
