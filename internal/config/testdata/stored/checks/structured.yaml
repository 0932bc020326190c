programs: [shipctl]
rules:
  - id: ops:ship_production
    severity: High
    description: Ships the current build to production.
    alternative: shipctl push --env staging
    command: push
    valued: [--env, -e]
    flags: {any: [--env=prod, -e=prod], none: [--dry-run]}
    match:
      - sudo shipctl push -e prod
    no_match:
      - shipctl push --env prod --dry-run
