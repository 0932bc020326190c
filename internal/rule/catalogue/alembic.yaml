programs: [alembic, flask]
except:
  - flags: {any: [-h, --sql]}
rules:
  - id: database:alembic_downgrade_base
    severity: Critical
    description: Reverts every migration, which drops all the tables.
    alternative: alembic downgrade head:base --sql
    alternative_info: Prints the SQL, and runs none of it.
    supersedes: [database:alembic_downgrade]
    program: [alembic]
    command: downgrade base|*@base
    or:
      - program: [flask]
        command: db downgrade base|*@base
    match:
      - cd src && .venv/bin/python -m alembic downgrade base
      - flask --app shop db downgrade base
    no_match:
      - alembic upgrade head
      - alembic downgrade head:base --sql

  - id: database:alembic_downgrade
    severity: Medium
    description: Reverts migrations, which drops the tables and columns that they added, with their data.
    alternative: alembic history --indicate-current
    alternative_info: Shows which migrations are applied, and changes nothing.
    program: [alembic]
    command: downgrade
    or:
      - program: [flask]
        command: db downgrade
    match:
      - alembic downgrade -1
      - flask db downgrade
    no_match:
      - alembic history
      - flask db upgrade
