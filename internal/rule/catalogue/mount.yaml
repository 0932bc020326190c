programs: [mount, umount]
rules:
  - id: fs:mount_operations
    group: fs-strict
    severity: High
    description: Attaches or detaches a file system, which hides files from the programs that use them.
    alternative: findmnt <path>
    alternative_info: Shows what is mounted there now.
    valued: [-t, --types, -o, --options]
    operands: {any: ["*"]}
    match: [mount /dev/sdb1 /mnt, umount /mnt]
    no_match: [mount, mount -t ext4]
