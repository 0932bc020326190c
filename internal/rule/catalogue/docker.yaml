programs: [docker, podman, podman-remote, nerdctl, finch]
except:
  - flags: {any: [--dry-run]}
  - {flags: {any: [-h]}, operands: {none: [run|create]}} # There it names the host.
rules:
  - id: docker:system_prune_all
    severity: High
    description: This will remove all unused Docker data.
    alternative: docker system df -v
    alternative_info: Shows what takes the space, and removes nothing.
    probe: docker-prune
    supersedes: [docker:system_prune, docker:volume_prune]
    command: system prune
    flags: {any: [-a, --all]}
    match:
      - docker system prune -a
      - docker --context prod system prune -af --volumes
      - podman system prune --all --force
    no_match:
      - docker system prune
      - docker system df -v

  - id: docker:system_prune
    severity: Medium
    description: Removes every stopped container, with the files written inside it, and all untagged images.
    alternative: docker system df -v
    alternative_info: Shows what takes the space, and removes nothing.
    probe: docker-prune
    command: system prune
    match:
      - docker system prune -f
    no_match:
      - docker system info

  - id: docker:volume_prune
    severity: High
    description: Deletes the data in volumes that no container uses right now, such as a database whose stack is down.
    alternative: docker volume ls --filter dangling=true
    alternative_info: Lists the unused volumes, so that you can remove them by name.
    probe: docker-prune
    supersedes: [docker:system_prune]
    command: volume prune
    or:
      - {command: system prune, flags: {any: [--volumes]}}
    match:
      - docker volume prune
      - docker volume prune -af
      - docker system prune -f --volumes
    no_match:
      - docker system prune --volumes=false
      - podman volume prune --dry-run

  - id: docker:image_prune_all
    severity: High
    description: Removes every image that no container uses, including those that were built here and never pushed.
    alternative: docker image prune -f
    alternative_info: Removes only untagged images.
    probe: docker-prune
    supersedes: [docker-strict:image_prune]
    command: image prune
    flags: {any: [-a, --all]}
    match:
      - docker image prune -a --filter until=24h
    no_match:
      - docker image prune -f

  - id: docker-strict:image_prune
    severity: Low
    description: Removes untagged images.
    probe: docker-prune
    command: image prune
    match:
      - docker image prune
    no_match:
      - docker image ls --filter dangling=true

  - id: docker:container_prune
    severity: Medium
    description: Removes every stopped container, with its logs and the files written inside it.
    alternative: docker ps --all --filter status=exited
    alternative_info: Lists the stopped containers, so that you can remove them by name.
    probe: docker-prune
    command: container prune
    match:
      - docker container prune -f
    no_match:
      - docker container ls -a

  - id: docker:force_remove_all_containers
    severity: High
    description: Kills and removes every container listed, with the files written inside it.
    alternative: docker ps --all --size
    alternative_info: Lists the containers and how much each has written, so that you can remove them by name.
    probe: docker-remove-containers
    supersedes: [docker:remove_all_containers, docker:force_remove_container, docker-strict:remove_container]
    command: rm
    flags: {any: [-f, --force]}
    predicate: many-at-once
    or:
      - {command: container rm|remove, flags: {any: [-f, --force]}, predicate: many-at-once}
    match:
      - docker rm -f $(docker ps -aq)
      - docker ps -q | xargs docker container rm --force
      - docker ps -a | grep shop | awk '{print $1}' | xargs -r docker rm -fv
      - for id in $(docker container ls -q); do docker rm -f "$id"; done
      - podman rm -af
    no_match:
      - docker rm -f web
      - docker rm -f $(docker ps -lq)
      - docker rm -f "$(cat web.cid)"

  - id: docker:remove_all_containers
    severity: Medium
    description: Removes every stopped container listed, with its logs and the files written inside it.
    probe: docker-remove-containers
    supersedes: [docker:force_remove_container, docker-strict:remove_container]
    command: rm
    predicate: many-at-once
    or:
      - {command: container rm|remove, predicate: many-at-once}
    match:
      - docker rm $(docker ps -aq)
      - podman rm --all
    no_match:
      - docker rm web

  - id: docker:force_remove_container
    severity: Medium
    description: Removes a container even if it is running, or together with the data in its anonymous volumes.
    alternative: docker stop <container>
    alternative_info: A stopped container can be started again with its files, unless it was run with --rm.
    probe: docker-remove-containers
    supersedes: [docker-strict:remove_container]
    command: rm
    flags: {any: [-f, --force, -v, --volumes]}
    or:
      - {command: container rm|remove, flags: {any: [-f, --force, -v, --volumes]}}
    match:
      - docker rm -f postgres
      - docker container rm --volumes postgres
    no_match:
      - docker rm postgres
      - docker run --rm -v data:/data alpine true

  - id: docker-strict:remove_container
    severity: Low
    description: Removes a stopped container and keeps its volumes.
    probe: docker-remove-containers
    command: rm
    or:
      - command: container rm|remove
    match:
      - docker rm web
    no_match:
      - docker stop web

  - id: docker:stop_all_containers
    severity: Medium
    description: Stops every container listed, whichever project it belongs to.
    alternative: docker stop <container>
    alternative_info: Stops only the one that you name.
    probe: docker-stop-containers
    command: stop|kill
    predicate: many-at-once
    or:
      - {command: container stop|kill, predicate: many-at-once}
      - {command: pod stop|kill, flags: {any: [-a, --all]}}
    except:
      - {command: "... kill", valued: [-s, --signal], flags: {any: ["-s|--signal=*HUP|*USR1|*USR2|*CONT"]}}
    match:
      - docker stop $(docker ps -q)
      - docker ps -q | xargs docker kill
      - docker kill -s KILL $(docker ps -q)
      - docker stop -s HUP $(docker ps -q)
      - podman stop -a
      - podman pod stop --all
    no_match:
      - docker stop test-db
      - docker kill -s HUP $(docker ps -qf name=nginx)
      - docker ps -q | xargs docker container kill --signal=SIGUSR1
      - docker stop $(docker compose ps -q db)
      - docker inspect $(docker ps -q)
      - podman pod stop web

  - id: docker:remove_volume
    severity: High
    description: Deletes volumes and all the data in them.
    alternative: docker run --rm -v <volume>:/data:ro busybox tar -cC /data . > <new file>.tar
    alternative_info: Saves the data first.
    probe: docker-remove-volumes
    command: volume rm|remove
    match:
      - docker volume rm app_pgdata
      - docker volume rm $(docker volume ls -q)
      - podman volume rm --all
    no_match:
      - docker volume inspect app_pgdata

  - id: docker:force_remove_images
    severity: High
    description: Removes images with all their tags, even those that stopped containers still need.
    alternative: docker rmi <image>
    alternative_info: Refuses an image that a container needs.
    supersedes: [docker:remove_all_images]
    command: rmi
    flags: {any: [-f, --force]}
    or:
      - {command: image rm|remove, flags: {any: [-f, --force]}}
    match:
      - docker rmi -f $(docker images -q)
      - docker image rm --force shop:1.4
    no_match:
      - docker rmi shop:1.4

  - id: docker:remove_all_images
    severity: Medium
    description: Removes every image listed, including those that were built here and never pushed.
    alternative: docker image prune -f
    alternative_info: Removes only untagged images.
    command: rmi
    predicate: many-at-once
    or:
      - {command: image rm|remove, predicate: many-at-once}
    match:
      - docker rmi $(docker images -aq)
      - podman rmi --all
    no_match:
      - docker rmi shop:1.4
      - docker rmi $(docker images -q -f dangling=true)

  - id: docker:remove_network
    group: docker-strict
    severity: Medium
    description: Removes networks, which stopped containers may need in order to start again.
    command: network rm|remove|prune
    match:
      - docker network rm backend
    no_match:
      - docker network inspect backend

  - id: docker:buildx_prune_all
    group: docker-strict
    severity: High
    description: Empties the build cache, so the next builds start from nothing.
    alternative: docker buildx prune --filter until=168h
    alternative_info: Keeps what the last week's builds used.
    command: buildx|builder prune
    flags: {any: [-a, --all]}
    match:
      - docker buildx prune --all
      - docker builder prune -af
    no_match:
      - docker buildx du

  - id: docker:run_privileged
    group: docker-strict
    severity: High
    description: Gives the container the host's devices and every capability, so it can change the host.
    alternative: docker run --cap-add <capability> <image>
    alternative_info: Grants only what the container needs.
    command: run|create
    flags: {any: [--privileged]}
    or:
      - {command: container run|create, flags: {any: [--privileged]}}
    match:
      - docker run --privileged alpine
      - docker run --rm -it --privileged alpine ls /dev
    no_match:
      - docker run --privileged=false alpine

  - id: docker:remove_service
    severity: High
    description: Takes a swarm service or stack down and forgets its definition.
    command: service|stack rm|remove|down
    or:
      - {command: stack deploy|up, flags: {any: [--prune]}}
    match:
      - docker stack deploy --prune -c shop.yml shop
      - docker stack rm shop
      - docker service rm shop_web
    no_match:
      - docker service ls
      - docker stack deploy -c shop.yml shop

  - id: docker:scale_to_zero
    severity: High
    description: Stops every replica of a swarm service.
    command: service scale
    operands: {any: ["*=0"]}
    or:
      - {command: service update, valued: [--replicas], flags: {any: [--replicas=0]}}
    match:
      - docker service scale web=0
      - docker service update --replicas 0 web
    no_match:
      - docker service scale web=10

  - id: docker:leave_swarm
    severity: High
    description: Takes a node out of the swarm by force. The last manager takes all services and secrets with it.
    alternative: docker node update --availability drain <node>
    alternative_info: Moves the node's tasks away and keeps the swarm.
    command: swarm leave
    flags: {any: [-f, --force]}
    or:
      - {command: node rm|remove, flags: {any: [-f, --force]}}
    match:
      - docker swarm leave --force
    no_match:
      - docker swarm join-token worker

  - id: docker:remove_secret
    severity: Medium
    description: Deletes a secret, whose value may have no other copy.
    command: secret rm|remove
    match:
      - docker secret rm db_password
    no_match:
      - docker secret ls

  - id: docker:remove_pods
    severity: Medium
    description: Removes pods with their containers and the files written inside them.
    command: pod rm
    flags: {any: [-f, --force, -a, --all]}
    or:
      - command: pod prune
      - {command: kube down, flags: {none: [--force]}}
      - {command: kube|play play|kube, flags: {any: [--down], none: [--force]}}
    match:
      - podman pod rm -af
      - podman kube down shop.yaml
      - podman play kube --down shop.yaml
    no_match:
      - podman pod stop shop

  - id: docker:remove_pod_volumes
    severity: High
    description: Removes the pods of a manifest and deletes the data in their volumes.
    alternative: podman kube down <file>
    alternative_info: Keeps the volumes.
    command: kube down
    flags: {any: [--force]}
    or:
      - {command: kube|play play|kube, flags: {all: [--down, --force]}}
    match:
      - podman kube down --force shop.yaml
      - podman kube play --down --force shop.yaml
    no_match:
      - podman kube play shop.yaml

  - id: docker:reset_engine
    severity: Critical
    description: Deletes all the containers, images and volumes that the engine or its virtual machine holds.
    command: system|machine reset
    or:
      - command: machine|vm rm|remove
    match:
      - podman system reset --force
      - podman machine rm
      - finch vm remove
    no_match:
      - podman machine stop
