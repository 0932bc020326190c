programs: [gsutil, gcloud, bq]
grammar:
  valued: [-h, -o, -x, -y, --project, --project_id, --location]
except:
  - flags: {any: [--dry-run]}
  - {program: [gcloud], flags: {any: [-h]}}
rules:
  - id: gcp:gcs_recursive_delete
    severity: High
    description: Deletes every object under the prefix, with its old versions. Given a bucket, deletes that too.
    alternative: gcloud storage ls --recursive --all-versions <prefix>
    alternative_info: Lists the objects that would go.
    supersedes: [gcp:gcs_delete_object]
    program: [gsutil]
    command: rm|del|delete|remove
    flags: {any: [-r, -R]}
    or:
      - {program: [gcloud], command: ... storage rm, flags: {any: [-r, -R, --recursive]}}
    match: [gsutil -m rm -r gs://assets/uploads, gcloud storage rm --recursive gs://assets]
    no_match: [gsutil ls -r gs://assets, gcloud storage rm -r -h]

  - id: gcp:gcs_delete_object
    severity: Medium
    description: Deletes the objects, for good unless the bucket keeps versions or soft-deleted objects.
    program: [gsutil]
    command: rm|del|delete|remove
    or:
      - {program: [gcloud], command: ... storage rm}
    match: [gsutil rm gs://assets/report.pdf]
    no_match: [gsutil cp rm gs://assets]

  - id: gcp:gcs_remove_bucket
    severity: High
    description: Deletes the bucket with its settings, and frees its name for anyone to take.
    program: [gsutil]
    command: rb|deletebucket|removebucket|removebuckets|rmdir
    or:
      - {program: [gcloud], command: ... storage buckets delete}
    match: [gsutil rb gs://assets, gcloud storage buckets delete gs://assets, "gsutil rmdir gs://assets"]
    no_match: [gsutil mb gs://assets]

  - id: gcp:gcs_sync_delete
    severity: High
    description: Deletes whatever the destination has and the source lacks.
    alternative: gcloud storage rsync <source> <destination> --recursive --delete-unmatched-destination-objects --dry-run
    alternative_info: Lists the copies and deletions, and makes none.
    runnable: <same> --dry-run <rest>
    program: [gsutil]
    command: rsync
    flags: {any: [-d], none: [-n]}
    or:
      - {program: [gcloud], command: ... storage rsync, flags: {any: [--delete-unmatched-destination-objects]}}
    match:
      - gsutil -m rsync -dr dist gs://site
      - gsutil rsync -u -d dist gs://site
      - gsutil -hCache-Control:no-cache rsync -d dist gs://site
    no_match: [gsutil rsync -n -d -r dist gs://site, gcloud storage rsync dist gs://site]

  - id: gcp:replace_storage_settings
    severity: High
    description: Replaces all the permissions, rules or labels of a bucket or a table, and drops those that the command leaves out.
    alternative: gsutil <setting> get <bucket> > <new file>
    alternative_info: Saves the present ones, to edit and set again. For BigQuery, use bq get-iam-policy or bq show.
    program: [gsutil]
    command: iam|acl|defacl|cors|lifecycle|label set
    or:
      - {program: [bq], command: set-iam-policy}
      - {program: [bq], command: update, flags: {any: ["--source=*"]}}
    match: [gsutil iam set policy.json gs://assets, gsutil lifecycle set rules.json gs://assets, bq update --source access.json shop]
    no_match: [gsutil iam ch allUsers:objectViewer gs://site, gsutil versioning set on gs://assets, bq update --description Orders shop]

  - id: gcp:bigquery_remove
    severity: High
    description: Deletes a BigQuery table or dataset, or replaces a table's rows.
    alternative: bq cp --no_clobber <table> <copy>
    alternative_info: Keeps a copy of the table first.
    program: [bq]
    command: rm
    or:
      - {program: [bq], command: truncate, flags: {any: [--overwrite], none: [--dry_run]}}
      - {program: [bq], command: cp, flags: {any: [-f|--force], none: [-a|--append_table, -n|--no_clobber]}}
      - {program: [bq], command: load, flags: {any: [--replace, --replace_data]}}
      - {program: [bq], command: query, flags: {any: [--replace, --replace_data], none: [--dry_run]}}
    match:
      - bq rm -r -f shop
      - bq query --replace --dry_run --nodry_run --destination_table shop.orders "SELECT 1"
      - bq load --replace shop.orders orders.csv
      - bq load --replace_data shop.orders orders.csv
      - bq cp -f shop.old shop.orders
      - bq truncate --overwrite shop
    no_match:
      - bq ls shop
      - bq load shop.orders orders.csv
      - bq truncate shop
      - bq cp -f -a shop.old shop.orders
      - bq cp shop.orders shop.copy
