programs: [lvm, lvremove, vgremove, pvremove, lvreduce, lvresize, lvconvert, pvcreate, vgreduce, vgcfgrestore, dmsetup]
grammar: {valued: [-L, --size, -l, --extents]}
except:
  - flags: {any: [-t, --test, -h, --version]}
rules:
  - id: fs:lvm_operations
    severity: Critical
    description: Removes a volume or a volume group, with all the data on it.
    alternative: lvchange -an <volume>
    alternative_info: Deactivates the volume and keeps its data.
    program: [lvremove, vgremove, pvremove]
    or:
      - {program: [lvm], command: lvremove|vgremove|pvremove}
      - {program: [vgreduce], flags: {all: [--removemissing, -f|--force]}}
    match: [lvremove vg0/data, lvm vgremove -f vg0]
    no_match: [lvremove --test vg0/data, lvm lvs]

  - id: fs:lvm_shrink
    severity: High
    description: Cuts the end off a volume, with any data that lies there.
    alternative: lvreduce --test --resizefs -L <size> <volume>
    alternative_info: Rehearses it, with the file system shrunk first.
    runnable: <same> --test <rest>
    program: [lvreduce]
    or:
      - {program: [lvm], command: lvreduce}
      - {program: [lvresize, lvm], flags: {any: ["-L|--size|-l|--extents=-*"]}}
    match: [lvreduce -L 10G vg0/data, lvresize -L -5G vg0/data]
    no_match: [lvresize -L +5G vg0/data]

  - id: fs:lvm_overwrite
    severity: High
    description: Writes over what a device or a volume holds now.
    alternative: lsblk -f
    alternative_info: Shows what each device holds.
    program: [pvcreate]
    or:
      - {program: [lvm], command: pvcreate}
      - {program: [lvconvert, lvm], flags: {any: [--merge, --mergesnapshot]}}
      - {program: [vgcfgrestore], flags: {none: [-l, --list]}}
    match: [pvcreate /dev/sdb, lvconvert --merge vg0/before]
    no_match: [pvcreate -t /dev/sdb, vgcfgrestore --list vg0]

  - id: fs:remove_device_mapping
    severity: High
    description: Takes a mapped device away from whatever uses it.
    alternative: dmsetup info <name>
    alternative_info: Shows whether it is open.
    program: [dmsetup]
    command: remove|remove_all|wipe_table
    match: [dmsetup remove_all]
    no_match: [dmsetup ls]
