programs: [format, format.com, vssadmin, vssadmin.exe, wbadmin, wbadmin.exe, wmic, wmic.exe, reg, reg.exe]
grammar: {ignore_case: true}
rules:
  - id: fs:format_drive
    severity: Critical
    description: Formats the drive, which erases every file on it.
    program: [format, format.com]
    command: "?:"
    match: ["format D: /q"]
    no_match: [format src/main.go]

  - id: backup:delete_shadow_copies
    severity: High
    description: Deletes restore points or backups, with the old versions that only they hold.
    alternative: vssadmin list shadows
    alternative_info: Shows the copies and their dates.
    program: [vssadmin*, wbadmin*]
    command: delete
    or:
      - {program: [wmic*], command: shadowcopy ... delete}
    match: [vssadmin delete shadows /all, wmic shadowcopy delete]
    no_match: [vssadmin list shadows, wmic shadowcopy list brief]

  - id: base:delete_registry_key
    severity: High
    description: Deletes settings from the registry, which has no undo.
    alternative: reg export <key> <new file>
    alternative_info: Keep a copy first.
    program: [reg, reg.exe]
    command: delete
    match: [reg delete HKCU/Software/Example /f]
    no_match: [reg query HKCU/Software/Example]
