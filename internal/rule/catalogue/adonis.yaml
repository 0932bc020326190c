programs: [ace, ace.js]
except:
  - {command: "migration:rollback|migration:refresh|migration:reset", flags: {any: [--dry-run]}}
rules:
  - id: database:adonis_reset
    severity: Critical
    description: Drops or empties every table in the database.
    alternative: node ace migration:run
    alternative_info: Applies the pending migrations and keeps the data.
    supersedes: [database:adonis_rollback]
    command: migration:fresh|migration:refresh|migration:reset|db:wipe|db:truncate
    or:
      - {command: "migration:rollback", flags: {any: [--batch=0]}}
    match:
      - node ace migration:fresh --seed
      - node ace migration:fresh --dry-run # It has no such flag.
      - node ace migration:rollback --batch=0
    no_match:
      - node ace migration:run
      - node ace migration:refresh --dry-run
      - node ace migration:rollback --batch=2

  - id: database:adonis_rollback
    severity: Medium
    description: Reverts migrations, which drops the tables and columns that they added, with their data.
    alternative: node ace migration:rollback --dry-run
    alternative_info: Prints the SQL, and runs none of it.
    runnable: <same> <rest> --dry-run
    command: migration:rollback
    match:
      - node ace migration:rollback
    no_match:
      - node ace migration:rollback --dry-run
