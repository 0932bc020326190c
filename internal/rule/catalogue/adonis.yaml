programs: [ace, ace.js]
rules:
  - id: database:adonis_reset
    severity: Critical
    description: Drops or empties every table in the database.
    alternative: node ace migration:run
    alternative_info: Applies the pending migrations and keeps the data.
    command: migration:fresh|migration:refresh|migration:reset|db:wipe|db:truncate
    flags: {none: [--dry-run]}
    match:
      - node ace migration:fresh --seed
    no_match:
      - node ace migration:run
