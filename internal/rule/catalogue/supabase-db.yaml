programs: [supabase]
except:
  - flags: {any: [-h]}
rules:
  - id: database:supabase_reset
    severity: Critical
    description: Drops the database and builds it again from the migrations, without its data.
    alternative: supabase migration up
    alternative_info: Applies the pending migrations and keeps the data.
    command: db reset
    or:
      - command: stop
        flags: {any: [--no-backup]}
    match:
      - npx supabase db reset --linked
      - supabase stop --no-backup
    no_match:
      - npx supabase migration up
      - supabase stop

  - id: database:supabase_rollback
    severity: High
    description: Resets the database to an earlier migration, without its data.
    alternative: supabase migration list
    alternative_info: Shows which migrations are applied, and changes nothing.
    command: migration down
    match:
      - supabase migration down --last 2
    no_match:
      - supabase migration list
