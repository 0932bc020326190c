programs: [buildah, crictl, ctr, skopeo, crane, regctl, oras, runc, crun, apptainer, singularity]
grammar:
  valued: [-n, --namespace, --address, -r, --runtime-endpoint]
except:
  - flags: {any: [-h, --dry-run]}
rules:
  - id: docker:runtime_remove_all
    severity: Medium
    description: Removes all the containers, pods or images of the runtime, with the files written inside them.
    program: [buildah, crictl]
    command: rm|rmi|rmp|delete|prune
    flags: {any: [-a, --all]}
    match:
      - buildah rm --all
      - crictl rmp -af
    no_match:
      - buildah rm working-container
      - crictl rmi --prune
      - crictl ps -a

  - id: docker:runtime_remove_running
    severity: Medium
    description: Kills and removes a running container behind the back of whatever manages it.
    program: [crictl]
    command: rm|rmp
    flags: {any: [-f, --force], none: [-a, --all]}
    or:
      - {program: [ctr], command: t|task|tasks rm|del|delete|remove, flags: {any: [-f, --force]}}
      - {program: [runc, crun], command: delete, flags: {any: [-f, --force]}}
    match:
      - crictl rm -f 3e025dd50a72d
      - ctr -n k8s.io tasks rm -f web
      - runc delete --force web
    no_match:
      - ctr tasks ls
      - runc delete web

  - id: docker:runtime_remove_storage
    severity: High
    description: Deletes snapshots or content that containers and images are built on, without asking whether they are in use.
    program: [ctr]
    command: snapshot|snapshots|content rm|del|delete|remove
    match:
      - ctr -n k8s.io snapshots rm web
    no_match:
      - ctr snapshots ls

  - id: docker:delete_from_registry
    severity: High
    description: Deletes an image from its registry, so that nothing can pull it again.
    program: [skopeo, crane]
    command: delete
    or:
      - {program: [regctl, oras], command: tag|image|manifest|blob delete|del|rm|remove}
      - {program: [apptainer, singularity], command: delete}
    match:
      - skopeo delete docker://registry.example.com/shop:1.4
      - regctl tag rm registry.example.com/shop:1.4
      - apptainer delete library://team/tools/aligner:1.0
    no_match:
      - crane ls registry.example.com/shop
      - crane delete -h
