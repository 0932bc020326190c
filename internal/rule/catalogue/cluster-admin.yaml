programs: [kubeadm, kops, eksctl, clusterctl, rosa, rke, k0s, k0sctl, k3s, rke2, kubeone, openshift-install, talosctl, velero, istioctl, cilium,
  k3s-uninstall.sh, k3s-agent-uninstall.sh, k3s-killall.sh, rke2-uninstall.sh, rke2-killall.sh]
grammar:
  valued: [-n, --namespace, --nodes, --name, --context, --kubeconfig, --cluster, --region, --state]
except:
  # The shell scripts read no arguments.
  - program: [kubeadm, kops, eksctl, clusterctl, rosa, rke, k0s, k0sctl, k3s, rke2, kubeone, openshift-install, talosctl, velero, istioctl, cilium]
    flags: {any: [-h, --dry-run]}
rules:
  - id: kubernetes:delete_cluster
    severity: Critical
    description: Destroys a cluster with its machines, its workloads and the data on its disks.
    supersedes: [kubernetes:delete_cluster_part]
    program: [eksctl, clusterctl, rosa]
    command: delete cluster
    or:
      - {program: [kops], command: delete cluster|clusters, flags: {any: [-y, --yes]}}
      - {program: [openshift-install], command: destroy cluster}
      - {program: [talosctl], command: cluster destroy}
      - {program: [rke], command: remove}
      - {program: [k0sctl, kubeone], command: reset}
    match:
      - eksctl delete cluster --name prod
      - kops delete cluster prod.example.com --yes
      - openshift-install destroy cluster --dir prod
      - k0sctl reset
    no_match:
      - kops delete cluster prod.example.com # Without --yes it is a preview.
      - eksctl get cluster

  - id: kubernetes:delete_cluster_part
    severity: High
    description: Deletes or empties nodes, add-ons or credentials that the cluster's workloads run on.
    program: [eksctl, clusterctl, rosa]
    command: delete|drain
    flags: {none: [--undo]}
    or:
      - {program: [kops], command: delete, flags: {any: [-y, --yes]}}
    except:
      # Given a file, it only shows a plan until it is approved.
      - {program: [eksctl], command: delete nodegroup, flags: {any: [-f|--config-file], none: [--approve]}}
    match:
      - eksctl delete nodegroup --cluster prod --name workers
      - kops delete instancegroup nodes --yes
      - clusterctl delete --all
      - eksctl delete nodegroup -f cluster.yaml --approve
    no_match:
      - eksctl create nodegroup --cluster prod
      - eksctl drain nodegroup --cluster prod --name workers --undo
      - eksctl delete nodegroup -f cluster.yaml --only-missing

  - id: kubernetes:reset_node
    severity: Critical
    description: Wipes Kubernetes from the node. On a control plane node that includes the cluster's database.
    program: [kubeadm, k0s, talosctl]
    command: reset
    or:
      - {program: [talosctl], command: wipe disk}
      - {program: [k3s-uninstall.sh, k3s-agent-uninstall.sh, rke2-uninstall.sh], ignores_help: true}
    match:
      - sudo kubeadm reset -f
      - talosctl -n 10.0.0.2 reset --graceful=false
      - /usr/local/bin/k3s-uninstall.sh
      - k3s-uninstall.sh --help
      - rke2-uninstall.sh --dry-run
    no_match:
      - kubeadm reset --dry-run
      - kubeadm reset --help
      - kubeadm token list

  - id: kubernetes:stop_node
    severity: High
    description: Takes the node down with every pod on it.
    alternative: kubectl get pods --all-namespaces --field-selector spec.nodeName=<node>
    alternative_info: Lists the pods that would stop, so that you can move them first.
    program: [talosctl]
    command: shutdown|reboot
    or:
      - {program: [k3s-killall.sh, rke2-killall.sh], ignores_help: true}
      - {program: [kops], command: rolling-update cluster, flags: {all: [--cloudonly, -y|--yes]}}
    match:
      - talosctl shutdown --nodes 10.0.0.2
      - k3s-killall.sh
      - k3s-killall.sh -h
      - kops rolling-update cluster --cloudonly --force --yes
    no_match:
      - talosctl health
      - kops rolling-update cluster --yes
      - kops rolling-update cluster --cloudonly

  - id: kubernetes:reset_cluster_state
    severity: High
    description: Drops members from the cluster's database, or puts an older snapshot in its place.
    program: [talosctl]
    command: etcd leave|remove-member
    or:
      - {program: [k3s, rke2], command: server, flags: {any: [--cluster-reset]}}
      - {program: [rke], command: etcd snapshot-restore}
    match:
      - talosctl etcd remove-member 8e9e05c52164694d
      - k3s server --cluster-reset
    no_match:
      - talosctl etcd members

  - id: kubernetes:delete_backup
    severity: High
    description: Deletes backups of the cluster from their storage.
    program: [velero]
    command: backup|backups delete
    or:
      - {program: [velero], command: delete backup|backups}
      - {program: [k3s, rke2], command: etcd-snapshot delete|prune}
    match:
      - velero backup delete nightly-1 --confirm
      - velero delete backup --all
    no_match:
      - velero backup create nightly-1

  - id: kubernetes:stop_backups
    severity: Medium
    description: Removes a backup schedule or its storage location, so no more backups are made.
    alternative: velero schedule pause <name>
    alternative_info: Can be undone with unpause.
    program: [velero]
    command: schedule|backup-location delete
    or:
      - {program: [velero], command: delete schedule|backup-location}
    match:
      - velero schedule delete nightly
    no_match:
      - velero schedule get

  - id: kubernetes:uninstall_addon
    severity: High
    description: Removes the cluster's service mesh, network or backup system, which its workloads depend on.
    program: [istioctl, cilium, velero]
    command: uninstall
    or:
      - {program: [istioctl], command: x|experimental uninstall}
    match:
      - istioctl uninstall --purge -y
      - cilium uninstall
    no_match:
      - istioctl analyze
