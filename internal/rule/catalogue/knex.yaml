programs: [knex]
except:
  - flags: {any: [-h]}
rules:
  - id: database:knex_rollback_all
    severity: Critical
    description: Reverts every migration, which drops all the tables.
    alternative: knex migrate:list
    alternative_info: Shows which migrations are applied, and changes nothing.
    supersedes: [database:knex_rollback]
    command: migrate:rollback
    flags: {any: [--all]}
    match:
      - npx knex migrate:rollback --all
    no_match:
      - npx knex migrate:latest

  - id: database:knex_rollback
    severity: Medium
    description: Reverts migrations, which drops the tables and columns that they added, with their data.
    alternative: knex migrate:list
    alternative_info: Shows which migrations are applied, and changes nothing.
    command: migrate:rollback|migrate:down
    match:
      - npx knex migrate:down
    no_match:
      - npx knex migrate:up
