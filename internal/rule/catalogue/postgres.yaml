programs: [dropdb, dropuser, pg_restore, pg_resetwal, pg_resetxlog, pg_dropcluster, pg_ctl, pg_ctlcluster, pgbackrest, pg_rewind,
  patronictl, barman, wal-g, pg_probackup]
rules:
  - id: database:dropdb
    severity: Critical
    description: Deletes the database with every table and row in it.
    alternative: pg_dump -h <host> <database> > <new file>
    alternative_info: Keeps a copy to restore from.
    probe: sql-drop-database
    program: [dropdb]
    operands: {any: ["*"]}
    match:
      - dropdb orders
      - ssh db.example.com 'dropdb --if-exists -U postgres orders'
    no_match:
      - dropdb --version
      - createdb orders

  - id: database:dropuser
    severity: High
    description: Deletes the role and its privileges.
    program: [dropuser]
    operands: {any: ["*"]}
    match:
      - dropuser reporting
    no_match:
      - dropuser --version

  - id: database:pg_restore_clean
    severity: High
    description: Drops the existing tables before restoring, so newer rows are lost.
    alternative: createdb <new> && pg_restore -d <new> <dump>
    alternative_info: Restores beside the current database.
    program: [pg_restore]
    valued: [-d, --dbname, -h, -p, -U, -j, -n, -t, -F, -L, -f]
    flags: {all: [-c|--clean, -d|--dbname], none: [-l|--list]}
    match:
      - pg_restore --clean --if-exists -d shop shop.dump
      - pg_restore -cd shop shop.dump
    no_match:
      - pg_restore -d shop shop.dump
      - pg_restore --clean -f restore.sql shop.dump

  - id: database:pg_resetwal
    severity: Critical
    description: Discards the write-ahead log, which loses recent transactions and can corrupt the cluster.
    alternative: pg_resetwal --dry-run <directory>
    alternative_info: Prints what would change.
    runnable: <same> --dry-run <rest>
    program: [pg_resetwal, pg_resetxlog]
    flags: {none: [-n|--dry-run, -V|--version]}
    match:
      - pg_resetwal -f /var/lib/postgresql/data
    no_match:
      - pg_resetwal -n /var/lib/postgresql/data

  - id: database:pg_dropcluster
    severity: Critical
    description: "Deletes the cluster: all its databases, logs and configuration."
    alternative: pg_dumpall --cluster <version>/<name> > <new file>
    alternative_info: Keeps a copy to restore from.
    program: [pg_dropcluster]
    operands: {any: ["*"]}
    match:
      - sudo pg_dropcluster --stop 16 main
    no_match:
      - pg_lsclusters

  - id: database:pg_stop
    severity: High
    description: Stops the database server and cuts off its clients.
    program: [pg_ctl, pg_ctlcluster]
    operands: {any: [stop]}
    match:
      - pg_ctl -D data stop -m immediate
    no_match:
      - pg_ctl -D data status

  - id: database:pgbackrest_overwrite
    severity: High
    description: Deletes backups, or overwrites the data directory with one.
    program: [pgbackrest]
    command: stanza-delete
    or:
      - program: [pgbackrest]
        command: expire
        flags: {any: [--set], none: [--dry-run]}
      - program: [pgbackrest]
        command: restore
        flags: {any: [--delta, --force]}
    match:
      - pgbackrest --stanza=main stanza-delete
      - pgbackrest --stanza=main --delta restore
      - pgbackrest --stanza=main expire --set=20250101-020000F
    no_match:
      - pgbackrest --stanza=main backup
      - pgbackrest --stanza=main expire --set=20250101-020000F --dry-run

  - id: database:pg_resync_node
    severity: High
    description: Overwrites a server's data with another's, which drops the transactions that only it has.
    program: [pg_rewind]
    valued: [-D]
    flags: {any: [-D, --target-pgdata], none: [-n, --dry-run]}
    or:
      - {program: [patronictl], command: reinit}
    match: [pg_rewind -D /var/lib/postgresql/data --source-server host=db2, patronictl reinit shop db2]
    no_match: [pg_rewind -n -D /var/lib/postgresql/data --source-server host=db2, patronictl list]

  - id: backup:delete_database_backup
    severity: High
    description: Deletes backups of the database, and with them the points in time that it can go back to.
    program: [barman, pg_probackup]
    command: delete
    flags: {none: [--dry-run]}
    or:
      - {program: [wal-g], command: delete, flags: {any: [--confirm]}}
    match: [barman delete shop oldest, wal-g delete retain 3 --confirm]
    no_match: [barman list-backups shop, wal-g delete retain 3]
