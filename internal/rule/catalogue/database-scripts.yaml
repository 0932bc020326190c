# What a script does is not read, so this goes by its name.
programs: [npm, pnpm, yarn, bun, deno, composer, make, gmake, just, task, mise, poe, turbo]
except:
  # For a task runner, these words are further tasks.
  - program: [npm, pnpm, yarn, bun, deno, composer, mise]
    command: add|install|i|remove|rm|uninstall|update|upgrade|view|info|search|why|require
  - {program: [pnpm, yarn, bun, deno], command: help}
  - program: [make, gmake, just, task]
    valued: [-C, -f]
    flags: {any: [-n, --dry-run, --dry, --just-print, --show, --summary]}
rules:
  - id: database:reset_script
    severity: High
    description: Runs a script whose name says that it drops or resets a database.
    operands: &resets
      any:
        - "db?reset|db?reset:*|*?db?reset|db:*:reset|database?reset|resetdb|reset?db|reset?database"
        - "db?drop|db?drop:*|*?db?drop|db:*:drop|database?drop|dropdb|drop?db|drop?database"
        - "db?wipe|db?wipe:*|*?db?wipe|db:*:wipe|database?wipe|wipedb|wipe?db|wipe?database"
        - "db?nuke|db?nuke:*|*?db?nuke|db:*:nuke|database?nuke|nukedb|nuke?db|nuke?database"
        - "db?fresh|db?fresh:*|*?db?fresh|db:*:fresh|database?fresh|freshdb|fresh?db|fresh?database"
        - "db?destroy|db?destroy:*|*?db?destroy|db:*:destroy|database?destroy|destroydb|destroy?db|destroy?database"
        - "db?purge|db?purge:*|*?db?purge|db:*:purge|database?purge|purgedb|purge?db|purge?database"
        - "db?truncate|db?truncate:*|*?db?truncate|db:*:truncate|database?truncate|truncatedb|truncate?db|truncate?database"
        - "db?recreate|db?recreate:*|*?db?recreate|db:*:recreate|database?recreate|recreatedb|recreate?db|recreate?database"
        - "migrate?reset|migrate?fresh|migrate?refresh|migration?fresh|*?migrate?reset|*?migrate?fresh"
        - "prisma?reset|supabase?reset|schema?drop"
    or:
      # These hand --help to the script, where only its last command sees it.
      - {program: [pnpm, yarn, bun, deno], operands: *resets, ignores_help: true}
      - {program: [make, gmake], command: help, operands: *resets, ignores_help: true}
    match:
      - npm run db:reset
      - pnpm --filter api db:drop
      - yarn migrate:fresh
      - make build db-drop
      - just reset-database
      - make -Cbackend db-reset
      - make install db-reset
      - make help db-reset
      - yarn db:reset --help
    no_match:
      - npm run db:migrate
      - npm install db-reset
      - make reset
      - make -n db-drop
      - make db-drop --help
      - npm run db:reset --help
      - make db-reset-password

  - id: database:force_push_script
    severity: High
    description: Pushes a schema without asking, which drops the tables and columns that it no longer has.
    command: "... db?push"
    operands: {any: [--force, --force-reset, --accept-data-loss]}
    or:
      - program: [pnpm, yarn, bun]
        command: "... db?push"
        flags: {any: [--force, --force-reset, --accept-data-loss]}
    match:
      - npm run db:push -- --force
      - pnpm db:push --accept-data-loss
    no_match:
      - npm run db:push

  - id: database:rollback_script
    severity: Medium
    description: Runs a script whose name says that it reverts migrations, which drops the tables and columns that they added.
    operands:
      any:
        - "db?rollback|*?db?rollback|migrate?rollback|*?migrate?rollback|migration?rollback"
        - "migrate?down|*?migrate?down|migration?down|migrate?undo|*?migrate?undo|migrate?revert|migration?revert"
    except:
      # These run the tool itself, whose own rules know its flags.
      - {program: [pnpm, yarn, bun], command: "... knex|kysely|mikro-orm|payload|sequelize|sequelize-cli|typeorm"}
    match:
      - npm run migrate:rollback
      - make migrate-down
    no_match:
      - npm run db:down # Usually stops a container.
      - make -n migrate-down
      - yarn typeorm migration:revert --fake
