programs: [manage.py, django-admin, django-admin.py]
except:
  - flags: {any: [-h]}
rules:
  - id: database:django_flush
    severity: Critical
    description: Deletes every row in every table.
    alternative: manage.py dumpdata -o backup.json
    alternative_info: Keeps a copy to restore from.
    command: flush|reset_db|reset_schema
    match:
      - python manage.py flush --noinput
      - django-admin reset_db
    no_match:
      - python manage.py sqlflush

  - id: database:django_migrate_zero
    severity: High
    description: Reverts all of an app's migrations, which drops its tables.
    alternative: manage.py migrate <app> zero --plan
    alternative_info: Lists the steps, and runs none.
    command: migrate * zero
    flags: {none: [--fake, --plan]}
    match:
      - ./manage.py migrate shop zero
    no_match:
      - python manage.py migrate
      - python manage.py migrate shop zero --fake
