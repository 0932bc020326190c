programs: [rsync, openrsync]
except:
  - flags: {any: [-n, --dry-run, --list-only, --only-write-batch]}
rules:
  - id: fs:rsync_delete
    severity: High
    description: Deletes whatever the destination has and the source lacks.
    alternative: rsync -av --dry-run --delete <source> <destination>
    alternative_info: Lists what would go, and deletes nothing.
    runnable: <same> --dry-run -v <rest>
    probe: mirror
    flags: {any: [--del, --delete, --delete-before, --delete-during, --delete-delay, --delete-after, --delete-excluded, --delete-missing-args]}
    except:
      - flags: {any: [--max-delete=0]}
    match:
      - rsync -a --delete src/ backup/
      - "rsync -az --delete-after dist/ web:/srv/www"
      - rsync -an --no-n --delete src/ backup/
    no_match:
      - rsync -avn --delete src/ backup/
      - rsync -a src/ backup/
      - rsync -a --delete --max-delete=0 src/ backup/

  - id: fs:rsync_remove_source
    severity: Medium
    description: Deletes each file from the source once it is sent, which leaves only one copy.
    alternative: rsync -a <source> <destination>
    alternative_info: Copy first, and delete after you have looked at the result.
    flags: {any: [--remove-source-files, --remove-sent-files]}
    match:
      - "rsync -a --remove-source-files logs/ archive:/logs"
      - rsync -a --max-delete=0 --remove-source-files logs/ old/
    no_match: [rsync -n --remove-source-files logs/ old/]
