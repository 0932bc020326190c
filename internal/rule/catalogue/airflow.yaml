programs: [airflow]
rules:
  - id: database:airflow_reset
    severity: Critical
    description: Deletes Airflow's record of runs, connections and variables.
    alternative: airflow db migrate
    alternative_info: Applies the pending migrations and keeps the data.
    command: db reset
    or:
      - command: resetdb
    match:
      - airflow db reset -y
    no_match:
      - airflow db migrate
