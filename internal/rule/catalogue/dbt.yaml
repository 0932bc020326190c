programs: [dbt]
grammar: {valued: [-s, -m, -t]}
except:
  - flags: {any: [-h]}
rules:
  - id: database:dbt_full_refresh
    severity: Medium
    description: Drops incremental tables and rebuilds them, losing the rows that the sources no longer hold.
    command: run|build
    flags: {any: [-f|--full-refresh]}
    match:
      - dbt run --full-refresh --select events
    no_match:
      - dbt run --select events
      - dbt clean
