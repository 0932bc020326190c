programs: [migrate]
grammar: {single_dash: true, valued: [-path, -source, -database]}
rules:
  - id: database:migrate_drop
    severity: Critical
    description: Drops every table in the database.
    alternative: migrate -path <folder> -database <url> up
    alternative_info: Applies the pending migrations and keeps the data.
    command: drop
    or:
      - command: down
        operands: {none: ["*"]}
    match:
      - migrate -path db -database "$DSN" drop -f
      - migrate -path db -database "$DSN" down -all
    no_match:
      - migrate -path db -database "$DSN" up

  - id: database:migrate_down
    severity: Medium
    description: Reverts migrations, which drops the tables and columns that they added, with their data.
    command: down *
    match:
      - migrate -path db -database "$DSN" down 1
    no_match:
      - migrate -path db -database "$DSN" version
