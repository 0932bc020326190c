programs: [docker, podman, nerdctl, finch, docker-compose, podman-compose, sail]
except:
  - flags: {any: [-h, --dry-run]}
rules:
  - id: docker:compose_down_volumes
    severity: High
    description: Takes the project down and deletes its volumes, with the databases and uploads in them.
    alternative: docker compose down
    alternative_info: Removes the containers and keeps the volumes. Only named ones are attached again by the next "up".
    runnable: <same> <rest -v --volumes>
    probe: docker-compose-down
    command: compose down
    flags: {any: [-v, --volumes, --volume]}
    or:
      - {program: [docker-compose, podman-compose, sail], command: down, flags: {any: [-v, --volumes, --volume]}}
    match:
      - docker compose down -v
      - docker compose -f compose.prod.yml -p shop down --volumes
      - docker-compose down --rmi all -v --remove-orphans
      - podman-compose down -v
      - ./vendor/bin/sail down -v
    no_match:
      - docker compose down
      - docker compose --dry-run down -v
      - sail artisan down -v
      - docker compose run -v ./db:/db migrate down

  - id: docker:compose_discard_anonymous_volumes
    severity: Medium
    description: Discards the services' anonymous volumes, where a database keeps its data unless a volume is named for it.
    command: compose rm
    flags: {any: [-v, --volumes]}
    or:
      - {program: [docker-compose, podman-compose, sail], command: rm, flags: {any: [-v, --volumes]}}
      - {command: compose up, flags: {any: [-V, --renew-anon-volumes]}}
      - {program: [docker-compose, podman-compose, sail], command: up, flags: {any: [-V, --renew-anon-volumes]}}
    match:
      - docker compose rm -fsv db
      - docker-compose -f dev.yml rm -v
      - docker compose up -d --renew-anon-volumes
    no_match:
      - docker compose rm -f
      - docker compose up -d --force-recreate
