programs: [console, doctrine, doctrine-migrations, symfony]
except:
  - flags: {any: [-h]}
rules:
  - id: database:doctrine_drop
    severity: Critical
    description: Drops the database or all its tables.
    command: "... doctrine:database:drop|doctrine:schema:drop|orm:schema-tool:drop|d:d:d|d:s:d"
    flags: {any: [-f|--force]}
    match:
      - php bin/console doctrine:database:drop --force
      - symfony console doctrine:schema:drop --force
    no_match:
      - php bin/console doctrine:schema:drop --dump-sql

  - id: database:doctrine_load_fixtures
    severity: High
    description: Empties every table before loading the fixtures.
    alternative: bin/console doctrine:fixtures:load --append
    alternative_info: Adds the fixtures to the rows that are there.
    command: "... doctrine:fixtures:load|d:f:l|hautelook:fixtures:load"
    flags: {none: [--append, --dry-run]}
    match:
      - bin/console doctrine:fixtures:load -n
    no_match:
      - bin/console doctrine:fixtures:load --append

  - id: database:doctrine_force_schema
    severity: Medium
    description: Drops the columns and tables that the mappings no longer have.
    alternative: bin/console doctrine:schema:update --dump-sql
    alternative_info: Prints the SQL, and runs none of it.
    command: "... doctrine:schema:update|orm:schema-tool:update|d:s:u"
    flags: {any: [-f|--force]}
    match:
      - bin/console doctrine:schema:update --force
    no_match:
      - bin/console doctrine:schema:update --dump-sql

  - id: database:doctrine_rollback
    severity: Medium
    description: Reverts migrations, which drops the tables and columns that they added, with their data.
    command: "... *migrations:migrate|d:m:m|migrate first|prev|0"
    or:
      - command: "... *migrations:execute|d:m:e|execute"
        flags: {any: [--down]}
    except:
      - flags: {any: [--dry-run]}
    match:
      - bin/console doctrine:migrations:migrate prev
    no_match:
      - bin/console doctrine:migrations:migrate
      - bin/console doctrine:migrations:migrate prev --dry-run
