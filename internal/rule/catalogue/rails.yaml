programs: [rails, rake]
grammar: {valued: [-C, -e, -E, -f, -I, -p, -r, -R]}
except:
  - flags: {any: [-h, -T|--tasks, -D|--describe, -W|--where, -n|--dry-run]}
  - command: generate|g
rules:
  - id: database:rails_reset
    severity: Critical
    description: Drops or empties every table in the database.
    alternative: rails db:migrate
    alternative_info: Applies the pending migrations and keeps the data.
    probe: framework-reset
    operands:
      any: ["db:drop|db:drop:*", "db:reset|db:reset:*", "db:purge|db:purge:*", "db:migrate:reset*", "db:schema:load*",
        "db:structure:load*", "db:truncate_all", "db:seed:replant"]
    match:
      - bin/rails db:drop db:create db:migrate
      - RAILS_ENV=production bundle exec rake db:schema:load
      - rails db:structure:load:primary
      - rake -rdotenv/load db:drop
    no_match:
      - rails db:migrate
      - rails db:test:prepare
      - rake -T db:drop
      - rails generate task db:reset

  - id: database:rails_setup
    severity: Medium
    description: Loads the schema afresh, which empties the tables of a database that already exists.
    alternative: rails db:prepare
    alternative_info: Only loads the schema into a new database.
    operands: {any: ["db:setup|db:setup:*"]}
    match:
      - rails db:setup
      - rails db:setup:primary
    no_match:
      - rails db:prepare

  - id: database:rails_rollback
    severity: Medium
    description: Reverts migrations, which drops the tables and columns that they added, with their data.
    alternative: rails db:migrate:status
    alternative_info: Shows which migrations are applied, and changes nothing.
    operands: {any: ["db:rollback*", "db:migrate:down*", "db:migrate:redo*"]}
    or:
      - operands: {all: ["db:migrate", VERSION=0]}
    match:
      - rails db:rollback STEP=3
      - rake db:migrate VERSION=0
    no_match:
      - rails db:migrate:status

  - id: database:rails_load_fixtures
    severity: High
    description: Empties each table that has fixtures before loading them.
    alternative: rails db:fixtures:load RAILS_ENV=test
    alternative_info: Loads them into the test database.
    operands: {any: ["db:fixtures:load"], none: [RAILS_ENV=test]}
    match:
      - rails db:fixtures:load
    no_match:
      - rails db:fixtures:load RAILS_ENV=test
