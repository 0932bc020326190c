# Migration tools that need no more than a verb or two. The larger ones have a file each.
programs: [phinx, yii, cake, spark, sqitch, yoyo, aerich, db-migrate, node-pg-migrate, migrate-mongo, sql-migrate, soda, buffalo, hanami,
  sea-orm-cli, kysely, kysely-ctl, payload, medusa, wasp, encore]
grammar: {single_dash: true} # As in sql-migrate's -dryrun.
except:
  # The others give these flags another meaning, or have no such flag and may ignore it.
  - program: [phinx, yii, cake, yoyo, aerich, db-migrate, migrate-mongo, sql-migrate, soda, buffalo, hanami, sea-orm-cli, kysely*, medusa, encore]
    flags: {any: [-h]}
  - {program: [phinx, cake, db-migrate, node-pg-migrate], flags: {any: [--dry-run]}}
  - {program: [sql-migrate], flags: {any: [-dryrun]}}
rules:
  - id: database:migration_reset
    severity: Critical
    description: Drops the database or all its tables.
    supersedes: [database:migration_rollback]
    program: [sea-orm-cli]
    command: migrate fresh|refresh|reset
    or:
      - {program: [phinx], command: rollback, flags: {any: [-t|--target=0], none: [--fake]}}
      - {program: [yii], command: migrate/fresh}
      - {program: [yii], command: migrate/down all}
      - {program: [spark], command: "migrate:refresh"}
      - {program: [db-migrate], command: "reset|db:drop"}
      - {program: [soda], command: drop|reset}
      - {program: [buffalo], command: pop|db drop|reset}
      - {program: [hanami], command: db drop}
      - {program: [kysely, kysely-ctl], command: "migrate:rollback"}
      - {program: [kysely, kysely-ctl], command: migrate rollback}
      - {program: [payload], command: "migrate:fresh|migrate:refresh|migrate:reset"}
      - {program: [wasp, encore], command: db reset}
      # With no change to stop at, Sqitch reverts them all.
      - program: [sqitch]
        command: revert
        valued: [-h, --db-host, -d, --db-name, -u, --db-user, -p, --db-port, -t, --target]
        flags: {none: [--to, --to-change, --change, -m, --modified, --log-only]}
        operands: {none: ["@*"]}
    match:
      - sea-orm-cli migrate fresh
      - ./yii migrate/down all
      - npx db-migrate reset
      - buffalo pop drop -e development
      - npx kysely migrate:rollback --all
      - npx payload migrate:fresh
      - wasp db reset
      - phinx rollback -e development -t 0
      - php spark migrate:refresh --dry-run
      - npx payload migrate:fresh --dry-run
      - sqitch revert -h db.example.com -y
    no_match:
      - sea-orm-cli migrate up
      - soda create
      - npx payload migrate:status
      - encore db shell shop
      - phinx rollback -t 20250101120000
      - sqitch revert @HEAD^

  - id: database:migration_rollback
    severity: Medium
    description: Reverts migrations, which drops the tables and columns that they added, with their data.
    program: [phinx, yoyo]
    command: rollback|reapply
    flags: {none: [--fake]}
    or:
      - {program: [yii], command: migrate/down|migrate/redo}
      - {program: [cake], command: migrations rollback, flags: {none: [--fake]}}
      - {program: [spark], command: "migrate:rollback"}
      - {program: [sqitch], command: revert|rebase}
      - {program: [aerich], command: downgrade}
      - {program: [db-migrate, node-pg-migrate, migrate-mongo, sql-migrate], command: down|redo}
      - {program: [soda, sea-orm-cli], command: migrate down}
      - {program: [buffalo], command: pop|db migrate down}
      - {program: [hanami], command: db rollback}
      - {program: [kysely, kysely-ctl, payload], command: "migrate:down"}
      - {program: [kysely, kysely-ctl], command: migrate down}
      - {program: [medusa], command: "db:rollback"}
    match:
      - vendor/bin/phinx rollback -e production
      - sqitch revert --to @HEAD^
      - npx node-pg-migrate down
      - npx kysely migrate down
      - npx medusa db:rollback review
      - sql-migrate down -limit 2
      - bin/cake migrations rollback
      - sqitch revert -h db.example.com --to @HEAD^
    no_match:
      - vendor/bin/phinx rollback --dry-run
      - sqitch deploy
      - npx medusa db:migrate
      - sql-migrate down -dryrun
      - phinx rollback --fake
      - bin/cake migrations rollback --fake
