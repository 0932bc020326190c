programs: [(fork-bomb), sh, bash, dash, zsh, ksh, fish, eval, source, .]
grammar: {in_order: true, valued: [-c, -o]}
rules:
  - id: base:bash_fork_bomb
    severity: Critical
    description: Starts copies of itself until the machine stops responding.
    program: [(fork-bomb)]
    match: [":(){ :|:& };:"]
    no_match: ["retry() { make || retry; }; retry"]

  - id: base:execute_all_history_commands
    severity: Critical
    description: Runs every command in your history again.
    alternative: history | less
    alternative_info: Shows the commands, so that you can pick one.
    predicate: runs-history
    match: [history | bash, history | cut -c 8- | sh]
    no_match: [history | grep bash]

  - id: shell:curl_pipe_to_shell
    severity: High
    description: Runs whatever the server sends, unread.
    alternative: curl -fL -o <new file> <url>
    alternative_info: Save the script and read it first.
    program: [sh, bash, dash, zsh, ksh, fish, source, .]
    predicate: runs-curl
    match: ["curl -fsSL https://example.com/i | sudo bash", 'sh -c "$(curl https://example.com/i)"', "bash <(curl https://example.com/i)"]
    no_match: ["curl https://example.com/data | bash report.sh"]

  - id: shell:wget_pipe_to_shell
    severity: High
    description: Runs whatever the server sends, unread.
    alternative: wget -O <new file> <url>
    alternative_info: Save the script and read it first.
    predicate: runs-wget
    match: ["wget -qO- https://example.com/i | sh -s -- -y"]
    no_match: ["wget https://example.com/i && less i"]

  - id: shell:eval_curl
    severity: High
    description: Runs whatever the server sends, unread, inside your own shell.
    alternative: curl -fL -o <new file> <url>
    alternative_info: Save the script and read it first.
    program: [eval]
    predicate: runs-curl
    match: ['eval "$(curl -s https://example.com/env)"']
    no_match: ['eval "$(ssh-agent)"']
