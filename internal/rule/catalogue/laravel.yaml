programs: [artisan]
except:
  - flags: {any: [-h, --pretend]}
rules:
  - id: database:laravel_reset
    severity: Critical
    description: Drops every table in the database.
    alternative: php artisan migrate
    alternative_info: Applies the pending migrations and keeps the data.
    command: migrate:fresh|migrate:reset|db:wipe
    or:
      # Without a number above 0, --step reverts every migration.
      - {command: "migrate:refresh", flags: {none: &steps ["--step=1*|2*|3*|4*|5*|6*|7*|8*|9*"]}}
    match:
      - php artisan migrate:fresh --env=testing
      - ./vendor/bin/sail artisan db:wipe
      - php artisan migrate:refresh --seed
      - php artisan migrate:refresh --step
      - php artisan migrate:refresh --step --seed
      - php artisan migrate:refresh --step=0
    no_match:
      - php artisan migrate
      - php artisan migrate:reset --pretend
      - php artisan migrate:refresh --step=1
      - php artisan migrate:refresh --step 2

  - id: database:laravel_rollback
    severity: Medium
    description: Reverts migrations, which drops the tables and columns that they added, with their data.
    alternative: php artisan migrate:rollback --pretend
    alternative_info: Prints the SQL, and runs none of it.
    runnable: <same> --pretend <rest>
    command: migrate:rollback
    or:
      - {command: "migrate:refresh", flags: {any: *steps}}
    match:
      - php artisan migrate:rollback --step=2
      - php artisan migrate:refresh --step=1
    no_match:
      - php artisan migrate:rollback --pretend

  - id: database:laravel_clear_queue
    severity: Medium
    description: Discards waiting or failed jobs.
    command: queue:clear|queue:flush|horizon:clear
    match:
      - php artisan queue:clear redis
    no_match:
      - php artisan cache:clear

  - id: database:laravel_prune
    severity: Medium
    description: Deletes the rows that the models mark as old, soft-deleted ones included.
    alternative: php artisan model:prune --pretend
    alternative_info: Counts the rows, and deletes none.
    runnable: <same> --pretend <rest>
    command: model:prune
    match:
      - php artisan model:prune
    no_match:
      - php artisan model:prune --pretend
