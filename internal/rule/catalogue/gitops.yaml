programs: [argocd, flux, argo, tkn, kapp, skaffold, tilt, devspace, kn, tk, kompose]
grammar:
  valued: [-n, --namespace, --context, --kubeconfig, --server]
  switches: [--grpc-web, --insecure, --core]
except:
  - flags: {any: [-h, --dry-run, --diff-run]}
rules:
  - id: kubernetes:argocd_delete_app
    severity: High
    description: Deletes the application and every object that it deployed.
    alternative: argocd app resources <app>
    alternative_info: Lists what would go. "app delete --cascade=false" leaves those objects running.
    program: [argocd]
    command: app|appset delete|delete-resource
    except:
      - flags: {any: [--cascade=false]}
    match:
      - argocd app delete shop --yes
      - argocd appset delete tenants
    no_match:
      - argocd app delete shop --cascade=false
      - argocd app get shop

  - id: kubernetes:argocd_sync_prune
    severity: Medium
    description: Deletes the live objects that are no longer in git, or deletes and recreates those that are.
    alternative: argocd app diff <app>
    alternative_info: Shows what would change and what would go.
    program: [argocd]
    command: app sync|rollback
    flags: {any: [--prune, --force, --replace]}
    match:
      - argocd app sync shop --prune
      - argocd app rollback shop 7 --prune
    no_match:
      - argocd app sync shop
      - argocd app sync shop --prune --dry-run
      - argocd app rollback shop 7

  - id: kubernetes:argocd_remove_target
    severity: Medium
    description: Removes a project or a cluster from Argo CD, which stops managing the applications that need it.
    program: [argocd]
    command: proj|cluster delete|rm
    match:
      - argocd cluster rm prod
    no_match:
      - argocd cluster list

  - id: kubernetes:flux_delete
    severity: High
    description: Deletes Flux or one of its objects. A kustomization or a release takes what it deployed with it.
    alternative: flux suspend <kind> <name>
    alternative_info: Stops reconciling and leaves everything running.
    program: [flux]
    command: delete|uninstall
    match:
      - flux delete kustomization apps
      - flux uninstall --silent
    no_match:
      - flux uninstall --dry-run
      - flux reconcile kustomization apps

  - id: kubernetes:delete_deployed_app
    severity: High
    description: Deletes all that the tool deployed for this application, volume claims included.
    program: [kapp, skaffold, tk]
    command: delete|prune
    or:
      - {program: [tilt, kompose], command: down}
      - {program: [devspace], command: purge}
      - {program: [kn], command: service|ksvc delete}
    match:
      - kapp delete -a shop
      - skaffold delete
      - tilt down
      - kn service delete web
    no_match:
      - skaffold dev
      - kapp delete -a shop --diff-run

  - id: kubernetes:delete_workflows
    severity: Medium
    description: Deletes workflows or pipelines, running or not, with the record of their runs.
    program: [argo]
    command: delete
    or:
      - {program: [argo, tkn], command: cron|template|archive|pipeline|pipelinerun|pr|task|taskrun|tr delete|rm}
    match:
      - argo delete --all
      - tkn pipelinerun delete --all
    no_match:
      - argo list
