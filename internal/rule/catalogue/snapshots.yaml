programs: [btrfs, bcachefs, snapper, timeshift, stratis, bectl, beadm]
grammar: {valued: [-c, --config]}
rules:
  - id: fs:delete_subvolume
    severity: Critical
    description: Deletes a subvolume, a file system or a pool, with all the files in it.
    alternative: btrfs subvolume snapshot -r <path> <copy>
    alternative_info: Keeps a read-only copy first.
    program: [btrfs, bcachefs]
    command: "su|sub*|subvolume d|del*"
    or:
      - {program: [stratis], command: pool|filesystem|fs destroy}
    match: [btrfs subvolume delete /mnt/home, stratis pool destroy main]
    no_match: [btrfs subvolume list /mnt]

  - id: backup:delete_system_snapshot
    severity: High
    description: Deletes snapshots, so the system can no longer go back to them.
    alternative: snapper -c <config> list
    alternative_info: Shows the snapshots and their dates.
    program: [snapper]
    command: delete|remove|rm|delete-config
    or:
      - {program: [timeshift], flags: {any: [--delete, --delete-all]}}
      - {program: [bectl, beadm], command: destroy}
    match: [snapper -c home delete 10-20, timeshift --delete-all]
    no_match: [snapper create -d before, timeshift --list]

  - id: backup:restore_system_snapshot
    severity: High
    description: Puts files back as they were in the snapshot, over every later change.
    alternative: snapper -c <config> status <from>..<to>
    alternative_info: Lists what would change.
    program: [snapper]
    command: undochange|rollback
    or:
      - {program: [timeshift], flags: {any: [--restore]}}
    match: [snapper undochange 41..42, timeshift --restore]
    no_match: [snapper diff 41..42]
