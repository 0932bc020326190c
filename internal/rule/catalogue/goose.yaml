programs: [goose]
grammar: {single_dash: true, valued: [-dir, -table, -env], switches: [-h]}
except:
  - flags: {any: [-h]}
rules:
  - id: database:goose_reset
    severity: Critical
    description: Reverts every migration, which drops all the tables.
    alternative: goose status
    alternative_info: Shows which migrations are applied, and changes nothing.
    supersedes: [database:goose_down]
    command: reset
    or:
      - command: "* * reset"
      - command: "... down-to 0"
    match:
      - goose -dir migrations postgres "$DSN" reset
    no_match:
      - goose postgres "$DSN" up
      - goose create reset sql

  - id: database:goose_down
    severity: Medium
    description: Reverts migrations, which drops the tables and columns that they added, with their data.
    alternative: goose status
    alternative_info: Shows which migrations are applied, and changes nothing.
    command: down|down-to|redo
    or:
      - command: "* * down|down-to|redo"
    match:
      - goose sqlite3 app.db down
    no_match:
      - goose sqlite3 app.db status
      - goose -h down
