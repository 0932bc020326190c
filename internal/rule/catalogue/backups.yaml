programs: [restic, rustic, borg, borgmatic, duplicity, duplicacy, kopia, tarsnap, rdiff-backup, bup, proxmox-backup-client]
except:
  - flags: {any: [-h, --cache-only, --dry-run]}
  - {program: [restic, rustic, borg, borgmatic], valued: [-r, -p, -o, -a, -P, -c], flags: {any: [-n, --dry-run]}}
rules:
  - id: backup:delete_snapshots
    severity: High
    description: Deletes backups, with the old versions of files that only they hold.
    alternative: restic forget <arguments> --dry-run
    alternative_info: Lists what would go, and deletes nothing. Borg has --dry-run too; check before you trust it elsewhere.
    runnable: <same> --dry-run <rest>
    program: [restic, rustic]
    command: forget|prune
    or:
      - {program: [restic, rustic], command: rewrite|repair, flags: {any: [--forget]}}
      - {program: [borg, borgmatic], command: delete|prune|recreate|rdelete|repo-delete}
      - {program: [duplicity], command: remove-older-than|remove-all-but-n-full|remove-all-inc-of-but-n-full|cleanup, flags: {any: [--force]}}
      # Duplicacy's long flags have one dash, and the letters of -exhaustive or -id are not flags.
      - {program: [duplicacy], command: prune, valued: [-e, -i, -t], flags: {none: [-d]}}
      - {program: [kopia], command: snapshot|snap delete|remove|rm|expire, flags: {any: [--delete, --unsafe-ignore-source]}}
      - {program: [kopia], command: blob|content|manifest delete|remove|rm}
      - {program: [tarsnap], valued: [-f], flags: {any: [-d, --nuke]}}
      - {program: [rdiff-backup], flags: {any: [--remove-older-than]}}
      - {program: [rdiff-backup], command: remove increments}
      - {program: [bup], command: rm|prune-older, flags: {none: [--pretend]}}
      - {program: [proxmox-backup-client], command: ... prune|forget}
    match:
      - restic forget --keep-last 1 --prune
      - restic forget -n --dry-run=false --keep-last 1
      - borg delete /srv/borg::monday
      - duplicity remove-older-than 6M --force file:///backup
      - duplicacy prune -id laptop -exhaustive -threads 4
    no_match:
      - restic forget -n --keep-last 1
      - borg delete --cache-only /srv/borg
      - duplicity remove-older-than 6M file:///backup
      - duplicacy prune -all -dry-run

  - id: backup:remove_key
    severity: High
    description: Removes a key of the repository; whoever has only that password can no longer restore.
    alternative: restic key list
    alternative_info: Shows which keys would remain.
    program: [restic, rustic]
    command: key remove
    match: [restic key remove 5c657874]
    no_match: [restic key add]

  - id: backup:restore_delete
    severity: High
    description: Deletes whatever the target folder has and the backup lacks.
    alternative: restic restore <snapshot> --target <new folder>
    alternative_info: Restores beside the present files.
    program: [restic, rustic]
    command: restore
    flags: {any: [--delete]}
    match: [restic restore latest --target /srv --delete]
    no_match: [restic restore latest --target /srv]

  - id: backup:lossy_repair
    severity: High
    description: Repairs the repository by discarding what it cannot make sense of, which can be whole backups.
    alternative: borg check <repository>
    alternative_info: Reports the damage, and changes nothing.
    program: [borg, borgmatic]
    command: check
    flags: {any: [--repair]}
    match: [borg check --repair /srv/borg]
    no_match: [borg check --verify-data /srv/borg]
