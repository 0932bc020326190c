programs: [s3cmd, s4cmd, s5cmd, mc, mcli, b2, backblaze-b2, azcopy, ossutil, swift]
grammar:
  valued: [-c, --config, --endpoint-url, --profile, --exclude, --include]
except:
  - flags: {any: [-h]}
  - {program: [s5cmd, mc, mcli, b2, backblaze-b2, azcopy, ossutil], flags: {any: [--dry-run, --dryRun, --fake]}}
  # "s3cmd rb" accepts the flag and removes the bucket.
  - {program: [s3cmd, s4cmd], command: rm|del|sync|dsync, flags: {any: [-n, --dry-run]}}
rules:
  - id: cloud:delete_objects
    severity: High
    description: Deletes stored objects or a whole bucket, for good unless the store keeps versions.
    program: [s3cmd, s4cmd, s5cmd, mc, mcli, ossutil]
    command: rm|del|rb
    operands: {any: ["*"]}
    or:
      - {program: [b2, backblaze-b2], command: rm|delete-bucket|delete_bucket|delete-file-version|delete_file_version}
      - {program: [b2, backblaze-b2], command: bucket delete}
      - {program: [azcopy], command: remove|rm}
      - {program: [swift], command: delete}
    except:
      - {program: [mc, mcli], flags: {any: [-I, --incomplete]}}
    match:
      - s3cmd del --recursive s3://assets/
      - mc rb --force minio/assets
      - azcopy rm "$CONTAINER" --recursive
      - s3cmd rb --dry-run s3://assets
      - swift delete assets --dry-run
    no_match: [mc alias rm minio, azcopy jobs rm 1a2b, s3cmd del -n s3://assets/a.png]

  - id: cloud:minio_remove_identity
    severity: Medium
    description: Deletes a user, a group or a policy, and whatever relies on it loses access.
    program: [mc, mcli]
    command: admin user|group|policy|accesskey rm|remove
    match: [mc admin user rm minio ci]
    no_match: [mc admin user list minio]

  - id: cloud:sync_delete
    severity: High
    description: Deletes whatever the destination has and the source lacks.
    program: [s3cmd, s4cmd, s5cmd, b2, backblaze-b2, ossutil]
    command: sync|dsync
    flags: {any: [--delete, --delete-removed]}
    or:
      - {program: [mc, mcli], command: mirror, flags: {any: [--remove]}}
      - {program: [azcopy], command: sync, flags: {any: [--delete-destination=true|prompt]}}
    match: [s3cmd sync --delete-removed dist/ s3://site/, azcopy sync dist "$CONTAINER" --delete-destination true]
    no_match: [mc mirror dist minio/site, azcopy sync dist "$CONTAINER" --delete-destination=false]
