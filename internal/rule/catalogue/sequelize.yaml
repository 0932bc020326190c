programs: [sequelize, sequelize-cli]
except:
  - flags: {any: [-h]}
rules:
  - id: database:sequelize_drop
    severity: Critical
    description: Drops the database or all its tables.
    alternative: sequelize db:migrate
    alternative_info: Applies the pending migrations and keeps the data.
    command: db:drop|db:migrate:undo:all
    match:
      - npx sequelize-cli db:drop
      - npx sequelize db:migrate:undo:all
    no_match:
      - npx sequelize-cli db:migrate

  - id: database:sequelize_undo
    severity: Medium
    description: Reverts a migration or a seed, which deletes the columns or rows that it added.
    command: db:migrate:undo|db:seed:undo*
    match:
      - npx sequelize-cli db:seed:undo:all
    no_match:
      - npx sequelize-cli db:seed:all
