programs: [kind, minikube, k3d, ctlptl, crc, minishift, microk8s, microk8s.reset, vcluster, colima, docker-machine, rdctl, orb, orbctl, distrobox, distrobox-rm, toolbox]
grammar:
  valued: [-p, --profile, --name, -n, --namespace]
  switches: [--alsologtostderr, --verbose]
except:
  - flags: {any: [-h]}
rules:
  - id: kubernetes:delete_local_cluster
    severity: High
    description: Deletes a development cluster with all its workloads and the data in its volumes.
    program: [kind, minikube, ctlptl, crc, minishift, vcluster]
    command: delete
    or:
      - {program: [k3d], command: cluster|node|registry delete|del|rm}
      - {program: [minikube], command: node delete}
      - {program: [microk8s], command: reset}
      - {program: [microk8s.reset]}
      - {program: [colima], command: kubernetes|k8s reset|delete}
    match:
      - kind delete cluster --name dev
      - minikube delete --all --purge
      - k3d cluster delete dev
      - sudo microk8s reset --destroy-storage
      - colima kubernetes reset
      - kind delete cluster --kubeconfig kubeconfig
      - microk8s reset --dry-run
    no_match:
      - kind create cluster
      - minikube stop
      - k3d cluster stop dev

  - id: docker:delete_machine
    severity: High
    description: Deletes a container machine with all the containers, images and volumes on it.
    program: [colima]
    command: delete
    or:
      - {program: [docker-machine], command: rm}
      - {program: [rdctl], command: factory-reset|reset}
      - {program: [orb, orbctl], command: delete|reset}
    match:
      - colima delete --force
      - docker-machine rm default
      - rdctl factory-reset
      - orb delete ubuntu
    no_match:
      - colima stop
      - docker-machine ls

  - id: docker:remove_toolbox
    severity: Medium
    description: Removes a development container with all that was installed in it.
    program: [distrobox, toolbox]
    command: rm|reset
    or:
      - program: [distrobox-rm]
    match:
      - distrobox rm fedora
      - toolbox rm --force --all
    no_match:
      - distrobox enter fedora
