programs: [history, journalctl, atuin]
rules:
  - id: base:clear_history
    severity: Medium
    description: Forgets the commands in your shell's history.
    alternative: history -d <number>
    alternative_info: Forgets only that entry.
    program: [history]
    flags: {any: [-c]}
    or:
      - {program: [history], command: clear}
      - {program: [atuin], command: search, flags: {any: [--delete, --delete-it-all]}}
    match: [history -c]
    no_match: [history 20]

  - id: base:delete_system_logs
    severity: Medium
    description: Deletes archived system logs.
    alternative: journalctl --disk-usage
    alternative_info: Shows how much there is to gain.
    program: [journalctl]
    flags: {any: ["--vacuum-*"]}
    match: [journalctl --vacuum-time=1s]
    no_match: [journalctl -u nginx -f]
