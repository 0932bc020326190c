programs: [fuser, ipcrm, tmux, scancel, zellij]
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
    description: Ends every session of the multiplexer, and all that runs in them.
    alternative: tmux kill-session -t <name>
    alternative_info: Ends only that session.
    program: [tmux]
    command: kill-server
    valued: [-L, -S]
    flags: {none: [-L, -S]}
    or:
      - {program: [tmux], command: kill-server, valued: [-L, -S], flags: {any: [-L=default, -S=*/default]}}
      - {program: [zellij], command: kill-all-sessions|ka}
    match:
      - tmux kill-server
      - zellij kill-all-sessions
      - tmux -L default kill-server
    no_match: [tmux kill-session -t build, tmux -L test kill-server]

  - id: process:cancel_cluster_jobs
    group: base
    severity: Medium
    description: Cancels all of a user's or a partition's batch jobs, with the work that they have not written out.
    alternative: scancel <job id>
    alternative_info: Cancels only that job.
    program: [scancel]
    valued: [-u, --user, -p, --partition, -A, --account, -t, --state, -n, --name]
    flags: {any: [-u, --user, --me, -p, --partition, -A, --account], none: [-t|--state=PENDING|pending|PD, -n, --name]}
    operands: {none: ["*"]}
    match: [scancel --me, scancel -u ada]
    no_match: [scancel 4242, scancel -u ada -t PENDING]
