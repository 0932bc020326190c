programs: [artisan]
except:
  - flags: {any: [-h, --pretend]}
rules:
  - id: database:laravel_reset
    severity: Critical
    description: Drops every table in the database.
    alternative: php artisan migrate
    alternative_info: Applies the pending migrations and keeps the data.
    command: migrate:fresh|migrate:refresh|migrate:reset|db:wipe
    match:
      - php artisan migrate:fresh --env=testing
      - ./vendor/bin/sail artisan db:wipe
    no_match:
      - php artisan migrate
      - php artisan migrate:reset --pretend

  - id: database:laravel_rollback
    severity: Medium
    description: Reverts migrations, which drops the tables and columns that they added, with their data.
    alternative: php artisan migrate:rollback --pretend
    alternative_info: Prints the SQL, and runs none of it.
    command: migrate:rollback
    match:
      - php artisan migrate:rollback --step=2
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
