programs: [zfs, zpool]
grammar: {valued: [-o, -O, -x, -m]}
except:
  - flags: {any: [-n]}
rules:
  - id: fs:zfs_destroy
    severity: Critical
    description: Destroys a pool, a dataset or snapshots, with all the data in them.
    alternative: zfs destroy -nv <dataset>
    alternative_info: Lists what would go, and destroys nothing.
    runnable: <same> -nv <rest>
    command: destroy|labelclear
    operands: {none: ["*#*"]} # A bookmark holds no data.
    or:
      - {program: [zpool], command: create, flags: {any: [-f]}}
    match: [zfs destroy -r tank/home, zpool destroy tank]
    no_match: [zfs destroy -nv tank/home@old, zfs create tank/home, zfs destroy tank/home#monday]

  - id: fs:zfs_rollback
    severity: High
    description: Discards all that was written since the snapshot.
    alternative: zfs clone <snapshot> <dataset>
    alternative_info: Opens the old state beside the present one.
    command: rollback
    or:
      - {command: receive|recv, flags: {any: [-F]}}
      - {command: import, flags: {any: [-F, --rewind-to-checkpoint]}}
    match: [zfs rollback -r tank/home@monday, zfs recv -F tank/copy]
    no_match: [zfs recv tank/copy, zpool import tank]

  - id: fs:zpool_degrade
    severity: Medium
    description: Takes a disk, and the redundancy that it gives, out of the pool.
    alternative: zpool status
    alternative_info: Shows whether the other disks are healthy.
    program: [zpool]
    command: detach|offline
    match: [zpool detach tank sdb]
    no_match: [zpool online tank sdb]
