programs: [tmpwatch, tmpreaper, systemd-tmpfiles, beet, calibredb]
except:
  - flags: {any: [-h, --version, --dry-run]}
rules:
  - id: fs:sweep_folder
    severity: High
    description: Deletes every file in the folders that is old enough, or that the configuration lists.
    alternative: tmpwatch --test <age> <path>
    alternative_info: Lists what would go, and deletes nothing; systemd-tmpfiles has --dry-run.
    runnable: <same> --test <rest>
    program: [tmpwatch, tmpreaper]
    flags: {none: [-t, --test]}
    operands: {any: ["*"]}
    or:
      - {program: [systemd-tmpfiles], flags: {any: [--purge]}}
    match: [tmpwatch 30d /srv/uploads, systemd-tmpfiles --purge]
    no_match: [tmpreaper --test 7d /srv/uploads, systemd-tmpfiles --create]

  - id: fs:delete_from_library
    severity: High
    description: Deletes the files of a music or book library from the disk.
    alternative: beet list -p <query>
    alternative_info: Lists the files, and deletes nothing. Without --permanent, calibredb keeps them in its trash.
    program: [beet]
    command: remove|rm
    flags: {any: [-d, --delete]}
    or:
      - {program: [calibredb], command: remove, flags: {any: [--permanent]}}
    match: [beet rm -d year:1999, calibredb remove --permanent 12]
    no_match: [beet rm year:1999, calibredb list]
