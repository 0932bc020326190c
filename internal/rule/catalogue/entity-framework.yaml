programs: [dotnet, dotnet-ef]
except:
  - flags: {any: [-h]}
rules:
  - id: database:entity_framework_drop
    severity: Critical
    description: Drops the database or all its tables.
    alternative: dotnet ef database update
    alternative_info: Applies the pending migrations and keeps the data.
    command: ef database drop
    flags: {none: [--dry-run]}
    or:
      - command: ef database update 0
      - program: [dotnet-ef]
        command: database drop
        flags: {none: [--dry-run]}
      - program: [dotnet-ef]
        command: database update 0
    match:
      - dotnet ef database drop --force
      - dotnet ef database update 0
    no_match:
      - dotnet ef database update
      - dotnet ef database drop --dry-run
