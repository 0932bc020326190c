programs: [mix]
rules:
  - id: database:ecto_drop
    severity: Critical
    description: Drops the database or all its tables.
    alternative: mix ecto.migrate
    alternative_info: Applies the pending migrations and keeps the data.
    supersedes: [database:ecto_rollback]
    command: ecto.drop|ecto.reset|ash.reset|ash.tear_down
    or:
      # An alias hands its arguments to its last task only.
      - {command: ecto.reset, ignores_help: true}
      - command: do
        operands: {any: [ecto.drop*|ecto.reset*]}
      - command: ecto.rollback
        flags: {any: [--all]}
    match:
      - MIX_ENV=prod mix ecto.drop
      - mix do ecto.drop, ecto.create
      - mix ash.tear_down
      - mix ecto.reset --help
    no_match:
      - mix ecto.migrate
      - mix help ecto.drop
      - mix ash.setup

  - id: database:ecto_rollback
    severity: Medium
    description: Reverts migrations, which drops the tables and columns that they added, with their data.
    alternative: mix ecto.migrations
    alternative_info: Shows which migrations are applied, and changes nothing.
    command: ecto.rollback|ash.rollback
    or:
      - command: do
        operands: {any: [ecto.rollback*]}
    match:
      - mix ecto.rollback --step 2
      - mix do ecto.rollback, ecto.migrate
      - mix ash.rollback
    no_match:
      - mix ecto.migrations
