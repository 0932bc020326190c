programs: [rclone]
except:
  - flags: {any: [-n, --dry-run, -h]}
rules:
  - id: cloud:rclone_delete
    severity: High
    description: Deletes files from the remote, or empties its trash and old versions.
    alternative: rclone <command> --dry-run <remote:path>
    alternative_info: Lists what would go, and deletes nothing.
    runnable: <same> --dry-run <rest>
    command: delete|deletefile|purge|cleanup
    or:
      - command: backend cleanup-hidden
      - {command: dedupe, operands: {none: [list|rename|skip]}, flags: {none: [--dedupe-mode=list|rename|skip]}}
    match: ["rclone purge drive:photos", "rclone --min-size 100M delete drive:", "rclone backend cleanup-hidden s3:assets"]
    no_match: ["rclone delete --dry-run drive:photos", "rclone rmdirs drive:photos", "rclone backend versioning s3:assets"]

  - id: cloud:rclone_sync
    severity: High
    description: Deletes whatever the destination has and the source lacks.
    alternative: rclone sync <source> <destination> --backup-dir <remote:folder>
    alternative_info: Moves aside what it would delete or overwrite.
    command: sync|bisync
    flags: {none: ["--backup-dir=?*"]}
    match:
      - "rclone sync photos drive:photos"
      - rclone sync photos drive:photos --backup-dir=
    no_match: ["rclone copy photos drive:photos", "rclone sync photos drive:photos --backup-dir drive:old"]
