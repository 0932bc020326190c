programs: [xfs_repair, btrfs, btrfsck, reiserfsck]
rules:
  - id: fs:lossy_repair
    severity: High
    description: Repairs by discarding what it cannot make sense of, which can be files or recent writes.
    alternative: ddrescue <device> <new image> <new map file>
    alternative_info: Takes an image first, on another disk, so that you can try again.
    program: [xfs_repair]
    flags: {any: [-L], none: [-n]}
    or:
      - {program: [btrfs], command: check, flags: {any: &repairs [--repair, --init-csum-tree, --init-extent-tree]}}
      - {program: [btrfsck], flags: {any: *repairs}}
      - {program: [btrfs], command: rescue zero-log}
      - {program: [reiserfsck], flags: {any: [--rebuild-tree]}}
    match: [xfs_repair -L /dev/sdb1, btrfs check --repair /dev/sdb1]
    no_match: [xfs_repair -n /dev/sdb1, btrfs check /dev/sdb1]
