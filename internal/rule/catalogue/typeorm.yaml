programs: [typeorm, typeorm-ts-node-commonjs, typeorm-ts-node-esm]
except:
  - flags: {any: [-h]}
rules:
  - id: database:typeorm_drop
    severity: Critical
    description: Drops every table in the database.
    command: schema:drop
    match:
      - npx typeorm schema:drop -d src/data-source.ts
    no_match:
      - npx typeorm migration:run

  - id: database:typeorm_sync
    severity: Medium
    description: Drops the columns that the entities no longer have.
    alternative: typeorm schema:log -d <data source>
    alternative_info: Prints the SQL, and runs none of it.
    command: schema:sync
    match:
      - npx typeorm schema:sync
    no_match:
      - npx typeorm schema:log

  - id: database:typeorm_revert
    severity: Medium
    description: Reverts migrations, which drops the tables and columns that they added, with their data.
    alternative: typeorm migration:show -d <data source>
    alternative_info: Shows which migrations are applied, and changes nothing.
    command: migration:revert
    flags: {none: [-f|--fake]}
    match:
      - npx typeorm migration:revert
    no_match:
      - npx typeorm migration:show
