programs: [prisma]
except:
  - flags: {any: [-h]}
rules:
  - id: database:prisma_reset
    severity: Critical
    description: Drops the database and builds it again, empty.
    alternative: prisma migrate deploy
    alternative_info: Applies the pending migrations and keeps the data.
    probe: framework-reset
    command: migrate reset
    or:
      - command: db drop
      - command: db push
        flags: {any: [--force-reset]}
    match:
      - pnpm prisma migrate reset --force
      - npx prisma db push --force-reset
    no_match:
      - npx prisma migrate deploy
      - npx prisma db push

  - id: database:prisma_accept_data_loss
    severity: High
    description: Drops the tables and columns that the schema no longer has, without asking.
    alternative: prisma db push
    alternative_info: Stops and lists what would be lost.
    command: db push
    flags: {any: [--accept-data-loss]}
    match:
      - npx prisma db push --accept-data-loss
    no_match:
      - npx prisma db push

  - id: database:prisma_wipe_shadow
    severity: High
    description: Empties the database that is given as the shadow database, although the command only seems to compare.
    alternative: prisma migrate diff --shadow-database-url <server>/empty_shadow
    alternative_info: Replays the migrations where there is nothing to lose.
    command: migrate diff
    valued: [--shadow-database-url]
    flags: {any: [--shadow-database-url], none: [--shadow-database-url=*shadow*]}
    match:
      - npx prisma migrate diff --from-migrations migrations --to-empty --shadow-database-url "$DATABASE_URL"
    no_match:
      - npx prisma migrate diff --from-migrations migrations --to-empty --shadow-database-url "$SHADOW_DATABASE_URL"
      - npx prisma migrate diff --from-empty --to-schema schema.prisma --script
