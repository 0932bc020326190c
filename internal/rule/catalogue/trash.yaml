programs: [trash-empty, trash-rm, gio, gvfs-trash, ktrash5, ktrash6]
rules:
  - id: fs:empty_trash
    severity: High
    description: Deletes what is in the trash, which was the last way to get it back.
    alternative: trash-list
    alternative_info: Shows what is in the trash.
    program: [trash-empty]
    flags: {none: [--dry-run, -h, --version]}
    or:
      - {program: [trash-rm], operands: {any: ["*"]}, ignores_help: true} # It reads only its first argument.
      - {program: [gio], command: trash, flags: {any: [--empty]}}
      - {program: [gvfs-trash, ktrash5, ktrash6], flags: {any: [--empty]}}
    match:
      - trash-empty
      - gio trash --empty
      - trash-rm '*' --dry-run
      - trash-rm '*' --help
    no_match:
      - trash-empty --dry-run
      - gio trash notes.txt
      - trash-rm --help
