programs: [diesel]
except:
  - flags: {any: [-h]}
rules:
  - id: database:diesel_reset
    severity: Critical
    description: Drops the database or all its tables.
    alternative: diesel migration run
    alternative_info: Applies the pending migrations and keeps the data.
    supersedes: [database:diesel_revert]
    command: database|db reset|drop
    or:
      - command: migration revert|redo
        flags: {any: [-a|--all]}
    match:
      - diesel database reset
    no_match:
      - diesel migration run

  - id: database:diesel_revert
    severity: Medium
    description: Reverts migrations, which drops the tables and columns that they added, with their data.
    alternative: diesel migration list
    alternative_info: Shows which migrations are applied, and changes nothing.
    command: migration revert|redo
    match:
      - diesel migration redo
    no_match:
      - diesel migration list
