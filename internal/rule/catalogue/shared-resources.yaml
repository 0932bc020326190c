programs: [fuser, ipcrm, tmux]
rules:
  - id: process:kill_users_of_resource
    group: base
    severity: High
    description: Ends or breaks every process that uses the file system or shared memory, databases included.
    alternative: fuser -vm <path>
    alternative_info: Lists the processes first; for shared memory, use ipcs -p.
    program: [fuser]
    flags: {all: [-k|--kill, -m|-c|--mount]}
    or:
      - {program: [ipcrm], flags: {any: [-a, --all]}}
    match: [fuser -km /home, ipcrm --all]
    no_match: [fuser -k 3000/tcp, fuser -vm /home]

  - id: process:kill_terminal_sessions
    group: base
    severity: Medium
    description: Ends every tmux session, and all that runs in them.
    alternative: tmux kill-session -t <name>
    alternative_info: Ends only that session.
    program: [tmux]
    command: kill-server
    valued: [-L, -S]
    flags: {none: [-L, -S]}
    match: [tmux kill-server]
    no_match: [tmux kill-session -t build, tmux -L test kill-server]
