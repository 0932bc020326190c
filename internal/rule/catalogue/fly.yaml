# Concourse's client is also called fly.
programs: [fly, flyctl]
grammar:
  valued: [-a, --app, -c, --config, -t, --access-token, --target, -r, --region]
except:
  - flags: {any: [-h]}
rules:
  - id: flyio:apps_destroy
    severity: Critical
    description: Destroys the app with its machines, volumes, secrets and addresses.
    alternative: fly machine stop <machine> --app <app>
    alternative_info: Stops it, and keeps the app with its volumes, secrets and addresses.
    command: apps|app destroy|delete|remove|rm
    or:
      - command: destroy
    match: [fly apps destroy shop --yes, flyctl destroy shop]
    no_match: [fly apps list]

  - id: flyio:secrets_unset
    severity: High
    description: Removes secrets, whose values cannot be read back from Fly, and restarts the app without them.
    command: secrets|secret unset
    match: [fly secrets unset DATABASE_URL]
    no_match: [fly secrets list]

  - id: flyio:volumes_destroy
    severity: High
    description: Destroys the volume and the data on it.
    alternative: fly volumes snapshots create <volume>
    alternative_info: Takes a snapshot to restore from.
    command: volumes|volume|vol|v destroy|delete|rm
    match: [fly volumes destroy vol_123]
    no_match: [fly volumes list]

  - id: flyio:postgres_destroy
    severity: Critical
    description: Destroys the Postgres cluster and every database in it.
    command: postgres|pg|mpg|managed-postgres destroy|delete
    match: [fly postgres destroy shop-db, fly managed-postgres destroy 1a2b]
    no_match: [fly postgres list, fly mpg list]

  - id: flyio:delete_resource
    severity: High
    description: Deletes a machine, a data store, a certificate or an address that an app relies on.
    command: machine|machines|m|redis|storage|mysql|orgs|certs destroy|delete|remove|rm
    or:
      - command: ips release
      - command: extensions * destroy
    match: [fly machine destroy 1781 --force, fly redis destroy cache, fly extensions mysql destroy shop]
    no_match: [fly machine list, fly extensions mysql list]

  - id: flyio:stop_app
    severity: Medium
    description: Stops machines, and what they serve is down until they start again.
    command: machine|machines|m stop|kill|suspend
    or:
      - command: apps suspend
      - {command: scale count, operands: {any: ["0", "*=0"]}}
    match: [fly scale count 0, fly machine stop 1781]
    no_match: [fly scale count 2]

  - id: cloud:concourse_destroy
    severity: High
    description: Deletes a pipeline or a team with its build history.
    alternative: fly -t <target> pause-pipeline --pipeline <name>
    alternative_info: Stops new builds, and keeps the configuration and the build logs.
    command: destroy-pipeline|dp|destroy-team|dt
    match: [fly -t ci destroy-pipeline -p shop]
    no_match: [fly -t ci pause-pipeline -p shop]
