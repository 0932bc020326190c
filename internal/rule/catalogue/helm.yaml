programs: [helm, helm3, microk8s.helm3, helmfile]
grammar:
  valued: [-n, --namespace, --kube-context, --kubeconfig, -f, --values, --file, --set, -e, --environment, -l, --selector]
  switches: [--debug, --dry-run, --install]
except:
  - flags: {any: [-h, --dry-run]}
rules:
  - id: helm:uninstall
    group: kubernetes
    severity: High
    description: Deletes every object of the release. Without --keep-history it cannot be rolled back.
    alternative: helm uninstall <release> --dry-run
    alternative_info: Goes through the steps and deletes nothing.
    runnable: <same> --dry-run <rest>
    program: [helm, helm3, microk8s.helm3]
    command: uninstall|delete|del|un
    or:
      - command: secrets uninstall|delete|del|un
    match:
      - helm secrets uninstall shop
      - helm uninstall shop
      - helm uninstall shop --dry-run=0
      - helm uninstall shop --dry-run=$PREVIEW
      - helm -n prod delete --purge shop
    no_match:
      - helm uninstall shop --dry-run
      - helm plugin uninstall diff
      - helm repo remove stable

  - id: helm:upgrade_force
    group: kubernetes
    severity: High
    description: Replaces the release's objects instead of patching them, which can interrupt the service.
    alternative: helm upgrade <release> <chart> --reuse-values
    alternative_info: Patches the objects in place, and keeps the values that the release has.
    command: upgrade|rollback
    flags: {any: [--force, --force-replace]}
    or:
      - {command: secrets upgrade|rollback, flags: {any: [--force, --force-replace]}}
    match:
      - helm secrets upgrade shop ./chart -f secrets.yaml --force
      - helm upgrade --install shop ./chart --force
      - helm upgrade shop ./chart --force-replace --dry-run=none
    no_match:
      - helm upgrade --install shop ./chart
      - helm upgrade shop ./chart --force-conflicts

  - id: helm:rollback
    group: kubernetes-strict
    severity: Medium
    description: Puts an earlier revision of the release back, and deletes the objects added since.
    alternative: helm history <release>
    alternative_info: Shows the revisions to choose from.
    command: rollback
    match:
      - helm rollback shop 3
    no_match:
      - helm history shop

  - id: helm:helmfile_destroy
    group: kubernetes
    severity: High
    description: Uninstalls every release in the helmfile.
    alternative: helmfile list
    alternative_info: Shows the releases that it covers.
    program: [helmfile]
    command: destroy|delete
    match:
      - helmfile -e prod destroy
    no_match:
      - helmfile diff
