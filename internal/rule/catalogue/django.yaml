programs: [manage.py, django-admin, django-admin.py, django]
except:
  - flags: {any: [-h]}
rules:
  - id: database:django_flush
    severity: Critical
    description: Deletes every row in every table.
    alternative: manage.py dumpdata --all -o <new file>.json
    alternative_info: Keeps a copy to restore from.
    probe: framework-reset
    command: flush|reset_db|reset_schema
    match:
      - python manage.py flush --noinput
      - django-admin reset_db
      - python -m django flush
    no_match:
      - python manage.py sqlflush

  - id: database:django_migrate_zero
    severity: High
    description: Reverts all of an app's migrations, which drops its tables.
    alternative: manage.py migrate <app> zero --plan
    alternative_info: Lists the steps, and runs none.
    runnable: <same> <rest> --plan
    command: migrate * zero
    flags: {none: [--fake, --plan, --check]}
    match:
      - ./manage.py migrate shop zero
    no_match:
      - python manage.py migrate
      - python manage.py migrate shop zero --fake
      - python manage.py migrate shop zero --check

  - id: database:django_overwrite_rows
    severity: High
    description: Deletes the rows that the fixtures lack, or overwrites every user's password or address.
    alternative: manage.py dumpdata --all -o <new file>.json
    alternative_info: Keeps a copy to restore from.
    command: syncdata|set_fake_passwords|set_fake_emails
    match:
      - python manage.py syncdata users.json
      - python manage.py set_fake_passwords
    no_match:
      - python manage.py loaddata users.json
