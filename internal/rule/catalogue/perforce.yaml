programs: [p4]
grammar:
  valued: [-c, -p, -u, -P, -C, -H]
rules:
  - id: vcs:p4_obliterate
    severity: Critical
    description: Erases files and all their history from the server.
    alternative: p4 obliterate <files>
    alternative_info: Without -y, reports what would go and erases nothing.
    command: obliterate
    flags: {any: [-y]}
    match: [p4 obliterate -y //depot/shop/...]
    no_match: [p4 obliterate //depot/shop/...]

  - id: vcs:p4_discard_changes
    severity: High
    description: Discards work that was never submitted.
    alternative: p4 shelve -c <changelist>
    alternative_info: Keeps a copy of the open files on the server.
    command: revert
    flags: {none: [-n, -k, -a]}
    or:
      - {command: clean, flags: {none: [-n]}}
      - {command: reconcile, flags: {any: [-w], none: [-n]}}
      - {command: sync, flags: {any: [-f], none: [-n, -N, -k]}}
      - {command: shelve, flags: {any: [-d]}}
    match: [p4 revert //..., p4 clean, p4 sync -f //...]
    no_match: [p4 revert -a, p4 clean -n, p4 sync -f -N //...]
