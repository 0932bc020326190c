programs: [celery]
grammar: {valued: [-A, --app, -b, --broker]}
rules:
  - id: database:celery_purge
    severity: High
    description: Discards every task that is waiting in the queues.
    alternative: celery -A <app> control revoke <task id>
    alternative_info: Discards only that task.
    command: purge
    or:
      - command: worker
        flags: {any: [--purge, --discard]}
    match:
      - celery -A shop purge -f
    no_match:
      - celery -A shop worker -l info
