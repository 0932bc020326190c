# Commands that the shell and command modules carry are checked as remote commands.
programs: [ansible]
grammar:
  valued: [-m, --module-name, -a, --args, -i, --inventory, -u, --user, -e, --extra-vars, -l, --limit]
except:
  - flags: {any: [-h, -C, --check, --list-hosts]}
rules:
  - id: cloud:ansible_remove
    severity: High
    description: Deletes files, accounts or volumes on every host that the pattern selects.
    alternative: ansible <pattern> --check --diff -m <module> -a <arguments>
    alternative_info: Reports what would change on each host, and changes nothing.
    runnable: <same> --check --diff <rest>
    flags: {all: [-m|--module-name=file|*.file|user|*.user|*lvol|*parted|*_db, -a|--args=*state=absent*]}
    match: [ansible web -m file -a "path=/srv/app state=absent"]
    no_match: [ansible web -m apt -a "name=nano state=absent", ansible web -C -m file -a "path=/srv/app state=absent"]

  - id: cloud:ansible_stop
    severity: Medium
    description: Restarts every host that the pattern selects, or stops a service on them.
    flags: {any: [-m|--module-name=reboot|*.reboot|shutdown|*.shutdown]}
    or:
      - flags: {all: [-m|--module-name=*service|*systemd, -a|--args=*state=stopped*]}
    match: [ansible all -m reboot, ansible web -m service -a "name=nginx state=stopped"]
    no_match: [ansible web -m service -a "name=nginx state=started"]
