programs: [drizzle-kit]
except:
  - flags: {any: [-h]}
rules:
  - id: database:drizzle_force_push
    severity: High
    description: Drops or empties tables and columns to fit the schema, without asking.
    alternative: drizzle-kit generate
    alternative_info: Writes the SQL to a migration that can be read first.
    command: push|push:*
    flags: {any: [--force]}
    match:
      - npx drizzle-kit push --force
    no_match:
      - npx drizzle-kit push
      - npx drizzle-kit generate
