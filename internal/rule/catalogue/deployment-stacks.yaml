programs: [cdk, aws-cdk, cdklocal, cdktf, sam, serverless, sls, sst, chalice, zappa, arc, alchemy, waypoint, sceptre, rain, juju,
  bosh, aws-nuke, cloud-nuke, knife, puppet, salt-key, salt-cloud]
grammar:
  valued: [--profile, --stage, --region, --app, -e, --environment]
except:
  - flags: {any: [-h]}
  # Several of the others, such as cdk, ignore a flag that they do not know.
  - {program: [cloud-nuke, juju], flags: {any: [--dry-run]}}
rules:
  - id: cloud:destroy_stack
    severity: High
    description: Destroys the deployed stack, with the databases and buckets that are not marked to be kept.
    program: [cdk, aws-cdk, cdklocal, cdktf, arc, alchemy, waypoint]
    command: destroy
    or:
      - {program: [sam, chalice, sceptre], command: delete}
      - {program: [serverless, sls, sst], command: remove}
      - {program: [zappa], command: undeploy}
      - {program: [rain], command: rm}
      - program: [juju]
        command: destroy-model|destroy-controller|kill-controller|remove-application|remove-machine|remove-unit|remove-storage
      - {program: [bosh], command: delete-deployment|delete-env|delete-disk|delete-vm}
    match: [npx cdk destroy --all, cdk destroy --force --dry-run, serverless remove --stage prod, sam delete --stack-name shop]
    no_match: [cdk diff, serverless plugin uninstall --name serverless-offline, sam deploy --guided]

  - id: cloud:nuke_account
    severity: Critical
    description: Deletes every resource that it can find in the cloud account.
    program: [aws-nuke]
    flags: {any: [--no-dry-run]}
    or:
      - {program: [cloud-nuke], command: aws|gcp, flags: {none: [--list-resource-types]}}
    match: [aws-nuke run --config nuke.yaml --no-dry-run, cloud-nuke aws]
    no_match: [aws-nuke run --config nuke.yaml, cloud-nuke aws --dry-run]

  - id: cloud:delete_managed_node
    severity: High
    description: Deletes a machine, or the record or key by which it is managed.
    program: [knife]
    command: "* delete"
    or:
      - {program: [knife], command: "* bulk|bag|server delete"}
      - {program: [puppet], command: node clean|purge}
      - {program: [salt-key], flags: {any: [-d, -D, --delete, --delete-all]}}
      - {program: [salt-cloud], flags: {any: [-d, --destroy]}}
    match: [knife node delete web1, salt-key -D, knife node delete web1 -Eshop]
    no_match: [knife node show delete, salt-key -L]
