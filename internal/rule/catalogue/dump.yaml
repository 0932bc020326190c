programs: [dump, restore, xfsdump, xfsrestore]
rules:
  - id: fs:filesystem_backup
    group: fs-strict
    severity: High
    description: Dumps or restores a whole file system, over whatever the destination holds.
    operands: {any: ["/dev/*"]}
    match: [dump -0uf root.dump /dev/sda1]
    no_match: [dump -W]

  - id: fs:restore_over_tree
    severity: High
    description: Unpacks a file system dump over the files that are there.
    alternative: restore -t -f <dump>
    alternative_info: Lists the dump, and writes nothing.
    supersedes: [fs:filesystem_backup]
    program: [restore]
    valued: [-f]
    flags: {any: [-r, -R, -x], none: [-N]}
    or:
      - {program: [restore], command: rf|rvf|xf|xvf}
      - {program: [xfsrestore], valued: [-f], flags: {none: [-t, -I, -e]}, operands: {any: ["*"]}}
    match: [restore -rf root.dump, xfsrestore -f home.dump /home]
    no_match: [restore -tf root.dump]
