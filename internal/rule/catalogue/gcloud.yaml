# The leading "..." of a command allows for a release track, such as "beta".
programs: [gcloud]
grammar:
  valued: [--project, --account, --configuration, --format, --filter, --zone, --region, --location, --verbosity, --command]
  switches: [-q, --quiet]
except:
  - flags: {any: [-h, --dry-run, --validate-only]}
  # Settings and add-ons of the tool itself.
  - command: config|components|topic|auth
  - command: alpha|beta|preview config|components|topic|auth
  # A resource that is only named like a verb.
  - command: ... describe|list|create|update|ssh|scp|call|execute|publish|read|cp|ls|cat|help ... delete|destroy|purge|rm|stop|reset
  - command: ... functions|run|app deploy ... delete|destroy|purge
rules:
  - id: gcp:delete_project
    severity: High
    description: Shuts down everything in the project at once, and erases it after 30 days.
    command: projects delete
    or:
      - command: alpha|beta|preview projects delete
    match: [gcloud projects delete shop-prod, gcloud preview projects delete shop-prod]
    no_match: [gcloud projects undelete shop-prod, gcloud projects describe delete]

  - id: gcp:delete_instance
    severity: High
    description: Deletes the virtual machine and, by default, its boot disk.
    alternative: gcloud compute instances stop <name>
    alternative_info: Keeps the disks, so the machine can start again.
    command: ... compute instances delete
    match: [gcloud compute instances delete web --zone europe-west1-b, gcloud beta compute instances delete web -q]
    no_match: [gcloud compute instances list]

  - id: gcp:delete_sql_instance
    severity: High
    description: Deletes the database server with its data and, by default, its backups.
    alternative: gcloud sql export sql <instance> gs://<bucket>/<file> --database <name>
    alternative_info: An export outlives the instance.
    command: ... sql instances delete
    match: [gcloud sql instances delete shop]
    no_match: [gcloud sql instances describe shop]

  - id: gcp:delete_gke_cluster
    severity: High
    description: Deletes the cluster with its nodes and everything that runs on them.
    command: ... container clusters delete
    match: [gcloud container clusters delete prod]
    no_match: [gcloud container clusters get-credentials prod]

  - id: gcp:delete_service_account
    severity: High
    description: Deletes the service account, and whatever runs as it loses access.
    alternative: gcloud iam service-accounts disable <account>
    alternative_info: Shows what depends on the account, and can be undone.
    command: ... iam service-accounts delete
    match: [gcloud iam service-accounts delete ci@shop.iam.gserviceaccount.com]
    no_match: [gcloud iam service-accounts list]

  - id: gcp:delete_function
    severity: High
    description: Deletes the function and its trigger.
    command: ... functions delete
    match: [gcloud functions delete resize]
    no_match: [gcloud functions deploy delete --trigger-http]

  - id: gcp:delete_cloud_run
    severity: High
    description: Deletes the service and all its revisions, and its address stops answering.
    command: ... run services delete
    match: [gcloud run services delete web]
    no_match: [gcloud run services list]

  - id: gcp:delete_pubsub_topic
    severity: High
    description: Deletes the topic. Its subscriptions get nothing more, even from a new topic of that name.
    command: ... pubsub topics delete
    match: [gcloud pubsub topics delete orders]
    no_match: [gcloud pubsub topics publish orders --message delete]

  - id: gcp:delete_secret
    severity: High
    description: Deletes the secret and all its versions.
    alternative: gcloud secrets versions disable <version> --secret <name>
    alternative_info: Blocks access, and can be undone.
    command: ... secrets delete
    match: [gcloud secrets delete db-password]
    no_match: [gcloud secrets list]

  - id: gcp:restore_over_instance
    severity: High
    description: Replaces all the data of the instance or the volume with a backup, a snapshot or a fresh image.
    command: ... sql backups restore
    or:
      - command: ... instances restore-backup|reimage|restore|revert
      - command: ... volumes|autonomous-databases restore|revert
      - command: ... metastore services restore
      - command: ... managed recreate-instances
    match:
      - gcloud sql backups restore 1234 --restore-instance shop
      - gcloud sql instances restore-backup shop --backup-id 42
      - gcloud filestore instances revert share --target-snapshot monday
      - gcloud netapp volumes revert data --snapshot monday
      - gcloud metastore services restore hive --backup monday
    no_match: [gcloud sql backups list --instance shop, gcloud spanner databases restore --destination-database copy]

  - id: gcp:replace_settings
    severity: High
    description: Replaces a whole set of variables, secrets, permissions or flags, and drops those that the command leaves out.
    alternative: gcloud run services update <service> --update-env-vars <name>=<value>
    alternative_info: The --update-… and --add-… flags, and add-iam-policy-binding, change one entry and keep the rest.
    command: ... deploy|update
    flags:
      any: ["--set-*env-vars=*", "--clear-*env-vars", "--*env-vars-file=*", "--set-secrets=*", --clear-secrets, --clear-env-variables,
        "--set-cloudsql-instances=*", --clear-cloudsql-instances, --clear-labels, --clear-volumes, --clear-airflow-configs]
    or:
      - command: ... set-iam-policy|set-policy
      - command: ... run services|jobs replace
      - command: ... sql instances patch
        flags: {any: ["--database-flags=*", --clear-database-flags, "--authorized-networks=*", --clear-authorized-networks]}
      - {command: ... clusters update, flags: {any: ["--master-authorized-networks=*"]}}
      - {command: ... node-pools update, flags: {any: ["--node-labels=*", "--node-taints=*"]}}
      - {command: ... firewall-rules update, flags: {any: ["--allow|--rules|--source-ranges|--target-tags=*"]}}
      - {command: ... buckets update, flags: {any: ["--lifecycle-file|--cors-file|--acl-file=*", --clear-lifecycle, --clear-cors]}}
      # Every key is in this one value.
      - {command: ... add-metadata, flags: {any: ["--metadata|--metadata-from-file=ssh-keys=*|*,ssh-keys=*"]}}
      - {command: ... remove-metadata, flags: {any: [--all]}}
    match:
      - gcloud run services update web --set-env-vars MODE=fast
      - gcloud run deploy web --image shop --set-secrets=TOKEN=token:latest
      - gcloud beta functions deploy resize --clear-env-vars
      - gcloud run jobs update nightly --env-vars-file env.yaml
      - gcloud projects set-iam-policy shop-prod policy.json
      - gcloud sql instances patch shop --database-flags max_connections=200
      - gcloud compute project-info add-metadata --metadata-from-file ssh-keys=keys.txt
    no_match:
      - gcloud run services update web --update-env-vars MODE=fast --timeout 30
      - gcloud run jobs create nightly --image shop --set-env-vars MODE=fast
      - gcloud projects add-iam-policy-binding shop-prod --member user:ana@example.com --role roles/viewer
      - gcloud sql instances patch shop --tier db-g1-small
      - gcloud compute instances add-metadata web --metadata mode=fast

  - id: gcp:force_failover
    severity: High
    description: Switches to a replica that may be behind, and drops the writes that it has not received.
    command: ... instances failover
    flags: {any: [--data-protection-mode=force-data-loss]}
    match: [gcloud redis instances failover cache --data-protection-mode force-data-loss]
    no_match: [gcloud redis instances failover cache]

  - id: gcp:seek_subscription
    severity: Medium
    description: Moves the subscription to another point in time, so waiting messages are dropped or old ones come again.
    alternative: gcloud pubsub snapshots create <name> --subscription <subscription>
    alternative_info: Keeps the present position to seek back to.
    command: ... pubsub subscriptions|lite-subscriptions seek
    match: [gcloud pubsub subscriptions seek billing --time 2030-01-01]
    no_match: [gcloud pubsub subscriptions pull billing]

  - id: gcp:stop_resource
    severity: Medium
    description: Stops or restarts a server or a service, which is down meanwhile.
    command: ... instances|versions|clusters|vms|tpu-vm|runtimes|workstations stop|reset|suspend|restart
    or:
      - command: ... services disable
      - {command: ... clusters resize, flags: {any: [--num-nodes=0]}}
      - {command: ... managed resize, flags: {any: [--size=0]}}
      - {command: ... sql instances patch, flags: {any: [--activation-policy=never]}}
      - command: ... billing projects unlink
      - command: ... managed stop-instances|suspend-instances
      - command: ... autonomous-databases|tpus stop|restart
      - command: ... undeploy|undeploy-model|undeploy-index
    match:
      - gcloud compute instances stop web
      - gcloud services disable run.googleapis.com
      - gcloud dataproc clusters stop etl --region europe-west1
      - gcloud ai endpoints undeploy-model 123 --deployed-model-id 456
      - gcloud compute instance-groups managed resize web --size 0
      - gcloud sql instances patch shop --activation-policy=NEVER
    no_match:
      - gcloud compute instances start web
      - gcloud compute instance-groups managed resize web --size 3
      - gcloud sql instances patch shop --activation-policy=ALWAYS

  - id: gcp:delete_resource
    severity: High
    description: Deletes a Google Cloud resource and whatever it holds.
    fallback: true
    command: ... delete|destroy|purge|bulk-delete|batch-delete|delete-now|delete-instances|delete-all|delete-version|delete-revision
    or:
      - command: ... datastore indexes cleanup
      - {command: ... dns record-sets import, flags: {any: [--delete-all-existing]}}
      - {command: ... node-groups update, flags: {any: [--delete-nodes]}}
      - {command: ... storage batch-operations jobs create, flags: {any: [--delete-object]}}
    match:
      - gcloud memorystore instances delete cache
      - gcloud kms keys versions destroy 1 --key main
      - gcloud ai models delete-version ranker@2
      - gcloud vmware private-clouds delete-now prod
      - gcloud dns record-sets import zone.yaml --zone shop --delete-all-existing
      - gcloud compute sole-tenancy node-groups update pool --delete-nodes n1
      - gcloud storage batch-operations jobs create tidy --bucket assets --delete-object
    no_match:
      - gcloud config configurations delete old
      - gcloud compute instances describe delete
      - gcloud beta config configurations delete old
      - gcloud dns record-sets import zone.yaml --zone shop
