programs: [mysqladmin, mariadb-admin, mysqlimport, mariadb-import]
# mysqladmin takes several commands in a row.
grammar: {valued: [-u, --user, -h, --host, -P, -S], attached: [-p]}
rules:
  - id: database:mysqladmin_drop
    severity: Critical
    description: Deletes the database with every table and row in it.
    alternative: mysqldump -h <host> --routines --events <database> > <new file>
    alternative_info: Keeps a copy to restore from.
    probe: sql-drop-database
    program: [mysqladmin, mariadb-admin]
    command: ... drop *
    match:
      - mysqladmin -u root -p drop shop
      - mysqladmin flush-logs drop shop
    no_match:
      - mysqladmin -u root -p create shop
      - mysqladmin create drop

  - id: database:mysqladmin_shutdown
    severity: High
    description: Stops the database server and cuts off its clients.
    program: [mysqladmin, mariadb-admin]
    command: ... shutdown
    match:
      - mysqladmin shutdown
      - mysqladmin flush-logs shutdown
    no_match:
      - mysqladmin status
      - mysqladmin --user shutdown ping

  - id: database:mysqlimport_delete
    severity: High
    description: Empties the table before loading the file.
    program: [mysqlimport, mariadb-import]
    flags: {any: [-d|-D|--delete]} # MariaDB has -d, and MySQL -D.
    match:
      - mysqlimport --delete shop users.txt
      - mysqlimport -D shop users.txt
    no_match:
      - mysqlimport -uadmin shop users.txt
