programs: [atlas]
except:
  - flags: {any: [-h, --dry-run]}
rules:
  - id: database:atlas_clean
    severity: Critical
    description: Drops every object in the database.
    command: schema clean
    match:
      - atlas schema clean --url "$DSN" --auto-approve
    no_match:
      - atlas schema inspect --url "$DSN"

  - id: database:atlas_apply_unreviewed
    severity: Medium
    description: Drops the tables and columns that the target schema lacks, without showing a plan to approve.
    alternative: atlas schema apply --env <name> --dry-run
    alternative_info: Prints the SQL, and runs none of it.
    runnable: <same> --dry-run <rest --auto-approve>
    command: schema apply
    flags: {any: [--auto-approve]}
    or:
      - command: migrate down
    match:
      - atlas schema apply --env prod --auto-approve
      - atlas migrate down --env prod
    no_match:
      - atlas schema apply --env prod
      - atlas migrate down --env prod --dry-run
