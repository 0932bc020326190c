programs: [trash-empty, trash-rm, gio, gvfs-trash, ktrash5, ktrash6]
rules:
  - id: fs:empty_trash
    severity: High
    description: Deletes what is in the trash, which was the last way to get it back.
    alternative: trash-list
    alternative_info: Shows what is in the trash.
    program: [trash-empty, trash-rm]
    flags: {none: [--dry-run, -h, --version]}
    or:
      - {program: [gio], command: trash, flags: {any: [--empty]}}
      - {program: [gvfs-trash, ktrash5, ktrash6], flags: {any: [--empty]}}
    match: [trash-empty, gio trash --empty]
    no_match: [trash-empty --dry-run, gio trash notes.txt]
