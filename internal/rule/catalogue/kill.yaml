programs: [kill, pkill, killall, killall5, skill, slay, taskkill, TASKKILL, tskill, Stop-Process, stop-process, spps]
# Signals are written as flags, so -STOP must not be read as four of them.
grammar: {single_dash: true, valued: [-s, --signal]}
except:
  - flags: {any: [-V, --version, "-0", -CONT, -SIGCONT, -WINCH, "--signal=0|*CONT|*WINCH", -WhatIf]}
  # For pkill, -s is a session, and on macOS -l prints what it kills.
  - {program: [kill, killall, skill], flags: {any: [-l, --list, "-s=0|*CONT|*WINCH"]}}
  - {program: [kill, skill], flags: {any: [-L, --table]}}
  - {program: [skill], flags: {any: [-n, --no-action]}}
rules:
  - id: process:kill_everything
    group: base
    severity: Critical
    description: Ends every process of a user or of the machine, with whatever they have not saved.
    alternative: kill <pid>
    alternative_info: Ends only the process that you name.
    supersedes: [process:kill_9, process:pkill, process:killall]
    program: [kill]
    predicate: kills-init-or-all
    or:
      - {program: [killall5]}
      - {program: [pkill, killall], valued: [-u, -U, --user, --euid, --uid], flags: {any: [-u, -U, --user, --euid, --uid]}, operands: {none: ["*"]}}
      - {program: [pkill], predicate: matches-any-name}
      - {program: [pkill, killall], operands: {any: [init|systemd|launchd]}}
      - {program: [slay], operands: {any: ["*"]}}
      - {program: [skill], flags: {any: [-u, --user, -t, --tty], none: [-STOP]}}
      - {program: [pkill], flags: {any: [-v, --inverse]}}
    except:
      # Servers reload on these signals. Most other programs end.
      - flags: &reload
          any: ["-1", -HUP, -SIGHUP, -USR1, -SIGUSR1, -USR2, -SIGUSR2, "-s|--signal=1|*HUP|*USR1|*USR2"]
        operands: {any: [1|init|systemd|launchd]}
    match:
      - kill -9 -1
      - kill 1
      - pkill -KILL -u deploy
      - skill -KILL -u deploy
      - slay deploy
      - kill -HUP -1
      - pkill -HUP -u deploy
      - pkill --inverse sshd
    no_match:
      - kill -1 4242
      - kill -HUP 1
      - pkill -u deploy node
      - skill -n -u deploy

  - id: process:kill_service
    group: base
    severity: High
    description: Ends a database or a server that others depend on, and cuts off its clients.
    alternative: systemctl restart <service>
    alternative_info: Lets it finish its writes, and brings it back.
    supersedes: [process:kill_9, process:pkill, process:killall]
    predicate: names-server
    except: [flags: *reload]
    match: [pkill sshd, pkill -l postgres, taskkill /F /IM mysqld.exe, killall -9 postgres, kill -9 $(pidof mysqld), pkill -L -F /run/sshd.pid sshd]
    no_match: [pkill -HUP nginx, pkill -f vite]

  - id: process:kill_runtime
    group: base
    severity: High
    description: Ends every program that runs on this runtime, which can include editors, agents and other projects' servers.
    alternative: kill <pid>
    alternative_info: Ends only that process. "lsof -i :<port>" or "pgrep -fl <script>" finds it.
    supersedes: [process:kill_9, process:pkill, process:killall]
    predicate: kills-runtime
    match:
      - pkill node
      - killall python3
      - killall -9 vite node
      - pkill -f java
      - pkill -HUP node
      - pkill -u "$USER" -x python3.12
      - pkill -f 'vite|node'
      - pkill -f '^/usr/bin/ruby.*'
      - kill $(pgrep node)
      - kill -9 $(pidof java)
      - kill $(ps -C node -o pid=)
      - kill $(lsof -t -c node)
      - pgrep node | xargs kill
      - for p in $(pgrep -f python); do kill "$p"; done
      - ps aux | grep '[n]ode' | grep -v grep | awk '{print $2}' | xargs kill -9
      - ps ax | awk '/java/ {print $1}' | xargs kill
      - taskkill //F //IM node.exe
      - taskkill.exe /f /fi "IMAGENAME eq Python.exe"
      - Stop-Process -Name node,dotnet -Force
      - powershell -Command "Get-Process node | Stop-Process -Force"
    no_match:
      - pkill -f 'vite --port 5199'
      - pkill -f 'node server.js'
      - pkill -f 'python.*manage.py'
      - pkill -f '(node|bun) server.js'
      - pkill -f shop/.venv/bin/python
      - pkill nodemon
      - node app.js & node=$!; kill $node $PYTHON
      - pkill -P $$ node
      - pkill -nf node
      - pkill -0 node
      - pkill -u node vite
      - killall -u node vite
      - lsof -ti :4100 | xargs -r kill -9
      - lsof -i :4100 | grep node | awk '{print $2}' | xargs kill
      - ps aux | grep node | grep server.js | awk '{print $2}' | xargs kill
      - kill $(pgrep -f 'java -jar shop.jar')
      - taskkill //F //PID 4242
      - taskkill /IM node.exe /FI "WINDOWTITLE eq shop"
      - Stop-Process -Id 4242
      - Stop-Process -Name node -WhatIf

  - id: process:force_kill_by_name
    group: base
    severity: Medium
    description: Ends every process that fits the name, with no chance to save or finish its writes.
    alternative: kill <pid>
    alternative_info: Asks only that process to end, so that it can finish its writes.
    fallback: true
    program: [pkill, killall]
    flags: {any: ["-9", -KILL, -SIGKILL, "-s|--signal=9|*KILL"]}
    operands: {any: ["*"]}
    match: [pkill -9 -f worker, killall -s KILL worker]
    no_match: [pkill -f worker]

  - id: process:kill_9
    group: base-strict
    severity: Low
    description: Ends the process with no chance to save or clean up.
    alternative: kill <pid>
    alternative_info: Asks it to end, so that it can finish its writes.
    program: [kill]
    flags: {any: ["-9", -KILL, -SIGKILL, "-s|--signal=9|*KILL"]}
    match: [kill -9 4242, kill -s KILL 4242]
    no_match: [kill 4242]

  - id: process:killall
    group: base-strict
    severity: Medium
    description: Ends every process of that name, not only the one you have in mind.
    alternative: pgrep -lx <name>
    alternative_info: Lists them first.
    program: [killall]
    operands: {any: ["*"]}
    except: [flags: *reload]
    match: [killall vite]
    no_match: [killall -l]

  - id: process:pkill
    group: base-strict
    severity: Medium
    description: Ends every process that fits the pattern, which may be more than you expect.
    alternative: pgrep -l <pattern>
    alternative_info: Lists them first.
    program: [pkill]
    operands: {any: ["*"]}
    except: [flags: *reload]
    match: [pkill -f server.js]
    no_match: [pkill -0 node]
