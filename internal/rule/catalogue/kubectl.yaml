programs: [kubectl, oc, k, kubecolor, microk8s.kubectl]
except:
  - flags: {any: [-h]}
  - flags: {any: [--dry-run, --local], none: [--raw]} # A raw request is sent as it is.
rules:
  - id: kubernetes:delete_namespace
    severity: Critical
    description: Deletes the namespace and everything in it, volume claims and secrets included.
    alternative: kubectl get all,pvc,secrets --namespace <namespace>
    alternative_info: Shows the workloads and data that it holds, and deletes nothing.
    probe: kube-delete-namespace
    supersedes: [kubernetes-strict:delete_resource, kubernetes:delete_all_resources]
    command: delete ns|namespace|namespaces|namespaces.*|ns,*|*,ns|namespace,*|*,namespace|namespaces,*|*,namespaces
    or:
      - {command: delete, operands: {any: ["ns/*|namespace/*|namespaces/*"]}}
      - {program: [oc], command: "delete project|projects|project.*|projects.*|project/*"}
    match:
      - kubectl delete ns staging
      - kubectl delete Namespace staging
      - kubectl --context prod delete --wait=false namespace/payments
      - kubectl delete namespace -n scratch --all
      - kubectl delete namespace payments --dry-run=none
      - oc delete project shop
    no_match:
      - kubectl delete ns staging --dry-run=client
      - kubectl delete pod web --namespace ns
      - kubectl delete configmap namespace
      - kubectl get ns

  - id: kubernetes:delete_all_resources
    severity: Critical
    description: Deletes every object of these kinds in the namespace, or in the whole cluster.
    alternative: kubectl delete <kind> --all --dry-run=client
    alternative_info: Lists what would go, and deletes nothing.
    runnable: <same> --dry-run=client <rest>
    probe: kube-delete-selection
    supersedes: [kubernetes-strict:delete_resource, kubernetes:delete_volume]
    command: delete
    flags: {any: [--all]}
    match:
      - kubectl delete deployments --all --all-namespaces
      - kubectl -n prod delete all,pvc --all
    no_match:
      - kubectl delete pods -l app=web
      - kubectl delete pods --all --dry-run=server

  - id: kubernetes:delete_volume
    severity: High
    description: Deletes volume claims or volumes. Under the usual reclaim policy the disk and its data go too.
    alternative: kubectl get pv
    alternative_info: Shows each volume's reclaim policy. Only Retain keeps the data.
    probe: kube-delete-selection
    supersedes: [kubernetes-strict:delete_resource]
    command: delete pv|pvc|persistentvolume*|pv,*|pvc,*|*,pv|*,pvc|*,pvc,*|*,persistentvolume*
    or:
      - {command: delete, operands: {any: ["pv/*|pvc/*|persistentvolume*/*"]}}
      - {command: cnpg destroy, flags: {none: [--keep-pvc]}}
    match:
      - kubectl delete sts/postgres pvc/data-postgres-0
      - kubectl cnpg destroy orders 2
      - kubectl delete pvc data-postgres-0
      - kubectl delete statefulset,pvc -l app=postgres
    no_match:
      - kubectl describe pvc data-postgres-0

  - id: kubernetes:delete_crd
    severity: High
    description: Deletes a custom resource definition, and with it every object of that kind in the cluster.
    alternative: kubectl get <kind> --all-namespaces
    alternative_info: Lists the objects that would go with it.
    supersedes: [kubernetes-strict:delete_resource]
    command: delete crd|crds|crd/*|customresourcedefinition*
    match:
      - kubectl delete crd certificates.cert-manager.io
    no_match:
      - kubectl get crd

  - id: kubernetes-strict:delete_resource
    group: kubernetes
    severity: High
    description: Deletes objects from the cluster, and the objects that they own.
    alternative: kubectl delete <kind> <name> --dry-run=client
    alternative_info: Lists what would go, and deletes nothing.
    runnable: <same> --dry-run=client <rest>
    probe: kube-delete-selection
    command: delete
    match:
      - kubectl delete deployment web
      - kubectl delete -f manifests/
      - kubectl get pods -o name | xargs kubectl delete
      - kubectl delete --raw /api/v1/namespaces/shop --dry-run=client
    no_match:
      - kubectl auth can-i delete pods
      - kubectl wait --for=delete pod/web
      - kubectl config delete-context old
      - kubectl delete -f manifests/ --dry-run

  - id: kubernetes:scale_to_zero
    severity: High
    description: Stops every replica, which takes the service down.
    alternative: kubectl rollout restart <kind>/<name>
    alternative_info: Replaces the pods a few at a time, and keeps serving.
    supersedes: [kubernetes-strict:change_resource_size]
    command: scale
    flags: {any: [--replicas=0]}
    or:
      - {command: patch, flags: {any: ['-p|--patch=*"replicas":0*|*"replicas": 0*|*{replicas: 0*|* replicas: 0*']}}
      - {command: patch, flags: {any: ['-p|--patch=*/spec/replicas",*"value":0*|*/spec/replicas",*"value": 0*']}}
    match:
      - kubectl scale deployment web --replicas=0
      - kubectl -n prod scale --replicas 0 sts --all
      - kubectl patch deploy web -p '{"spec":{"replicas":0}}'
      - kubectl patch deploy web --type json -p '[{"op":"replace","path":"/spec/replicas","value":0}]'
      - "kubectl patch deploy web -p 'spec: {replicas: 0}'"
    no_match:
      - kubectl patch deploy web --type json -p '[{"op":"replace","path":"/spec/replicas","value":10}]'
      - "kubectl patch hpa web -p 'spec: {minReplicas: 0}'"
      - kubectl scale deployment web --replicas=10
      - kubectl scale --current-replicas=0 --replicas=3 deployment/web

  - id: kubernetes:drain_node
    severity: High
    description: Evicts every pod from the node. Pods that nothing manages, and data in emptyDir volumes, do not come back.
    alternative: kubectl cordon <node>
    alternative_info: Keeps new pods off the node, and leaves those on it running.
    command: drain
    or:
      - {program: [oc], command: adm drain}
    match:
      - kubectl drain worker-1 --ignore-daemonsets --delete-emptydir-data
      - oc adm drain worker-1
    no_match:
      - kubectl drain worker-1 --dry-run=server

  - id: kubernetes:evict_by_taint
    severity: High
    description: Evicts at once every pod on the node that does not tolerate the taint.
    alternative: kubectl taint nodes <node> <key>=<value>:NoSchedule
    alternative_info: Affects only new pods.
    command: taint
    operands: {any: ["*:NoExecute"]}
    or:
      - {program: [oc], command: adm taint, operands: {any: ["*:NoExecute"]}}
    match:
      - oc adm taint nodes worker-1 maintenance=true:NoExecute
      - kubectl taint nodes worker-1 maintenance=true:NoExecute
    no_match:
      - kubectl taint nodes worker-1 maintenance=true:NoExecute-
      - kubectl taint nodes worker-1 gpu=true:NoSchedule

  - id: kubernetes:replace_force
    severity: High
    description: Deletes the objects and creates them again, so they are down in between.
    alternative: kubectl apply -f <file>
    alternative_info: Changes the objects in place.
    command: replace
    flags: {any: [--force]}
    match:
      - kubectl replace --force -f web.yaml
    no_match:
      - kubectl replace -f web.yaml

  - id: kubernetes:apply_force
    severity: High
    description: Deletes and creates again any object that cannot be changed in place.
    alternative: kubectl diff -f <file>
    alternative_info: Shows what would change.
    command: apply
    flags: {any: [--force]}
    match:
      - kubectl apply -f web.yaml --force
    no_match:
      - kubectl apply --server-side --force-conflicts -f web.yaml

  - id: kubernetes:apply_prune
    severity: High
    description: Deletes the matching objects that are not in these manifests.
    alternative: kubectl diff --prune -f <file>
    alternative_info: Shows what would change and what would go.
    command: apply
    flags: {any: [--prune]}
    match:
      - kubectl apply --prune --all -f manifests/
    no_match:
      - kubectl apply -f manifests/

  - id: kubernetes:prune_history
    severity: High
    description: Deletes old images, builds or deployments, which a rollback may need.
    program: [oc]
    command: adm prune
    flags: {any: [--confirm]}
    match:
      - oc adm prune images --keep-tag-revisions=1 --confirm
    no_match:
      - oc adm prune images

  - id: kubernetes:cordon_node
    group: kubernetes-strict
    severity: Medium
    description: Keeps new pods off the node until it is uncordoned.
    command: cordon
    or:
      - {program: [oc], command: adm cordon}
    match:
      - kubectl cordon worker-1
    no_match:
      - kubectl uncordon worker-1

  - id: kubernetes-strict:update_resource
    severity: High
    description: Changes a live object, which may replace its pods.
    command: set
    flags: {none: [--list]}
    match:
      - kubectl set image deployment/web web=shop:1.5
    no_match:
      - kubectl set env deployment/web --list
      - kubectl config set-context dev

  - id: kubernetes-strict:change_resource_size
    severity: High
    description: Changes how many replicas serve.
    command: scale
    match:
      - kubectl scale deployment web --replicas=3
    no_match:
      - kubectl scale deployment web --replicas=3 --dry-run=client

  - id: kubernetes-strict:rollout_resource
    severity: High
    description: Restarts, pauses, resumes or reverts the rollout of a workload.
    command: rollout restart|undo|pause|resume
    match:
      - kubectl rollout undo deployment/web
    no_match:
      - kubectl rollout status deployment/web
