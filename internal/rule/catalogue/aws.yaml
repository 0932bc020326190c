# A command is a service and an operation, so the verb is always the second word.
programs: [aws, aws2, awslocal]
grammar:
  valued: [--profile, --region, --output, --endpoint-url, --query, --color, --ca-bundle, --cli-read-timeout,
    --cli-connect-timeout, --exclude, --include]
  switches: [--debug, --no-cli-pager, --no-paginate, --no-verify-ssl, --no-sign-request]
except:
  - flags: {any: [--dry-run, --dryrun, --generate-cli-skeleton]}
  - {command: "* * help", operands: {none: ["*"]}, flags: {none: ["--*=help"]}}
rules:
  - id: aws:s3_remove_bucket
    severity: High
    description: Deletes the bucket and frees its name for anyone to take. With --force, its objects go too.
    alternative: aws s3 ls s3://<bucket> --recursive --summarize
    alternative_info: Shows what the bucket holds, and deletes nothing.
    command: s3 rb
    or:
      - command: s3api delete-bucket
    match: [aws s3 rb s3://assets --force, aws s3api delete-bucket --bucket assets, aws s3api delete-bucket --bucket help]
    no_match: [aws s3 mb s3://assets, aws s3 rb help]

  - id: aws:s3_recursive_delete
    severity: High
    description: Deletes every object under the prefix, for good unless the bucket keeps versions.
    alternative: aws s3 rm <prefix> --recursive --dryrun
    alternative_info: Lists the objects that would go, and deletes nothing.
    runnable: <same> <rest> --dryrun
    command: s3 rm
    flags: {any: [--recursive]}
    match: [aws s3 rm s3://assets/ --recursive, aws --profile prod s3 rm --recursive s3://assets]
    no_match: [aws s3 rm s3://assets/ --recursive --dryrun]

  - id: aws:s3_delete_object
    severity: Medium
    description: Deletes the object, for good unless the bucket keeps versions.
    alternative: aws s3 cp <object> <new file>
    alternative_info: Keeps a copy first.
    command: s3 rm
    flags: {none: [--recursive]}
    match: [aws s3 rm s3://assets/report.pdf]
    no_match: [aws s3 cp rm s3://assets/]

  - id: aws:s3_sync_delete
    severity: High
    description: Deletes whatever the destination has and the source lacks.
    alternative: aws s3 sync <source> <destination> --delete --dryrun
    alternative_info: Lists the copies and deletions, and makes none.
    runnable: <same> <rest> --dryrun
    command: s3 sync
    flags: {any: [--delete]}
    match: [aws s3 sync dist s3://site --delete]
    no_match: [aws s3 sync dist s3://site, aws s3 sync dist s3://site --delete --dryrun]

  - id: aws:ec2_terminate
    severity: High
    description: Destroys the instances, with their instance storage and, by default, their root volumes.
    alternative: aws ec2 stop-instances --instance-ids <id>
    alternative_info: Keeps the EBS volumes, so the instance can start again. Instance storage is lost either way.
    command: ec2 terminate-instances
    match:
      - aws ec2 terminate-instances --instance-ids i-0abc
      - aws ec2 terminate-instances --instance-ids i-0abc --dry-run --no-dry-run
    no_match: [aws ec2 terminate-instances --instance-ids i-0abc --dry-run]

  - id: aws:rds_delete
    severity: High
    description: Deletes the database and, by default, its automated backups.
    alternative: aws rds create-db-snapshot --db-instance-identifier <id> --db-snapshot-identifier <name>
    alternative_info: A manual snapshot outlives the database. For a cluster, use create-db-cluster-snapshot.
    command: rds delete-db-instance|delete-db-cluster
    match: [aws rds delete-db-instance --db-instance-identifier shop --skip-final-snapshot]
    no_match: [aws rds describe-db-instances]

  - id: aws:iam_delete
    severity: High
    description: Deletes an identity, a policy or a credential, and whatever relies on it loses access.
    command: iam delete-*
    match: [aws iam delete-role --role-name deploy, aws iam delete-user --user-name ana]
    no_match: [aws iam get-role --role-name delete-old-logs]

  - id: aws:cfn_delete_stack
    severity: High
    description: Deletes the stack and every resource in it that is not marked to be retained.
    alternative: aws cloudformation list-stack-resources --stack-name <stack>
    alternative_info: Shows what would go with the stack.
    command: cloudformation delete-stack|delete-stack-instances
    match: [aws cloudformation delete-stack --stack-name shop]
    no_match: [aws cloudformation wait stack-delete-complete --stack-name shop]

  - id: aws:route53_delete_zone
    severity: High
    description: Deletes the DNS zone. A new one gets other name servers, so the domain stops resolving.
    command: route53 delete-hosted-zone
    match: [aws route53 delete-hosted-zone --id Z123]
    no_match: [aws route53 list-hosted-zones]

  - id: aws:eks_delete_cluster
    severity: High
    description: Deletes the cluster's control plane, with every Kubernetes object that it holds.
    command: eks delete-cluster
    match: [aws eks delete-cluster --name prod]
    no_match: [aws eks update-kubeconfig --name prod]

  - id: aws:lambda_delete
    severity: High
    description: Deletes the function with its code, versions and aliases.
    alternative: aws lambda get-function --function-name <name>
    alternative_info: Prints the settings and a link to the code, to save first.
    command: lambda delete-function
    match: [aws lambda delete-function --function-name resize]
    no_match: [aws lambda invoke --function-name delete-function out.json]

  - id: aws:dynamodb_delete_table
    severity: High
    description: Deletes the table and every item in it.
    alternative: aws dynamodb create-backup --table-name <table> --backup-name <name>
    alternative_info: A backup outlives the table.
    command: dynamodb delete-table
    match: [aws dynamodb delete-table --table-name orders]
    no_match: [aws dynamodb describe-table --table-name orders]

  - id: aws:sqs_delete_queue
    severity: High
    description: Deletes the queue and the messages waiting in it.
    command: sqs delete-queue
    match: [aws sqs delete-queue --queue-url "$QUEUE"]
    no_match: [aws sqs list-queues]

  - id: aws:sns_delete_topic
    severity: High
    description: Deletes the topic and all its subscriptions.
    command: sns delete-topic
    match: [aws sns delete-topic --topic-arn "$TOPIC"]
    no_match: [aws sns list-topics]

  - id: aws:ecr_delete_repository
    severity: High
    description: Deletes the image repository. With --force, its images go too.
    command: ecr|ecr-public delete-repository
    match: [aws ecr delete-repository --repository-name shop --force]
    no_match: [aws ecr list-images --repository-name shop]

  - id: aws:secretsmanager_delete
    severity: High
    description: Makes the secret unreadable at once, and erases it when the recovery window ends.
    command: secretsmanager delete-secret
    match: [aws secretsmanager delete-secret --secret-id prod/db]
    no_match: [aws secretsmanager restore-secret --secret-id prod/db]

  - id: aws:elasticache_delete_cluster
    severity: High
    description: Deletes the cache's nodes and the data in them.
    command: elasticache delete-cache-cluster|delete-replication-group|delete-serverless-cache
    match: [aws elasticache delete-cache-cluster --cache-cluster-id sessions]
    no_match: [aws elasticache describe-cache-clusters]

  - id: aws:logs_delete_log_group
    severity: High
    description: Deletes the log group and every event stored in it.
    alternative: aws logs filter-log-events --log-group-name <group> > <new file>
    alternative_info: Saves the events first.
    command: logs delete-log-group
    match: [aws logs delete-log-group --log-group-name /app/shop]
    no_match: [aws logs tail /app/shop]

  - id: aws:ecs_delete
    severity: High
    description: Deletes the service or the cluster, so that its tasks no longer run.
    command: ecs delete-service|delete-cluster
    match: [aws ecs delete-service --cluster prod --service web --force]
    no_match: [aws ecs list-services --cluster prod]

  - id: aws:kms_destroy_key
    severity: Critical
    description: Puts the key out of use. Once it is deleted, nothing that it encrypted can be read again.
    alternative: aws kms disable-key --key-id <key>
    alternative_info: Shows what depends on the key, and can be undone at any time.
    command: kms schedule-key-deletion|delete-imported-key-material
    match: [aws kms schedule-key-deletion --key-id 1234abcd]
    no_match: [aws kms cancel-key-deletion --key-id 1234abcd]

  - id: aws:close_account
    severity: Critical
    description: Closes the account, which ends every service in it.
    command: organizations close-account
    match: [aws organizations close-account --account-id 123456789012]
    no_match: [aws organizations list-accounts]

  - id: aws:replace_settings
    severity: High
    description: Replaces a whole set of variables, rules, permissions or tags, and drops those that the command leaves out.
    command: lambda update-function-configuration
    flags: {any: ["--environment=*", "--layers=*", "--cli-input-json=*"]}
    or:
      - command: s3api|s3control put-bucket-policy|put-bucket-tagging|put-bucket-lifecycle*|put-bucket-cors|put-bucket-acl|put-bucket-website
      - command: s3api|s3control put-bucket-notification*|put-bucket-replication|put-object-tagging|put-access-point-policy
      - command: iam update-assume-role-policy|update-account-password-policy|update-open-id-connect-provider-thumbprint
      - command: "* put-key-policy|put-resource-policy|set-repository-policy|put-registry-policy|put-file-system-policy|put-backup-vault-access-policy"
      - command: ecr put-lifecycle-policy|put-replication-configuration
      - command: cognito-idp update-user-pool|update-user-pool-client|update-resource-server
      - command: wafv2 update-ip-set|update-regex-pattern-set|update-rule-group|update-web-acl
      - command: elb|elbv2 set-security-groups|set-subnets|apply-security-groups-to-load-balancer
      - command: efs modify-mount-target-security-groups
      - command: cloudtrail put-event-selectors
      - command: glue update-job
      - {command: amplify update-app|update-branch, flags: {any: ["--environment-variables=*", "--custom-rules=*"]}}
      - {command: codebuild update-project, flags: {any: ["--environment=*"]}}
      - {command: ec2 modify-instance-attribute|modify-network-interface-attribute, flags: {any: ["--groups=*"]}}
      - {command: "* modify-db-instance|modify-db-cluster|modify-cluster", flags: {any: ["--vpc-security-group-ids=*"]}}
      - {command: apigateway put-rest-api, flags: {any: [--mode=overwrite]}}
      - {command: sns set-topic-attributes, flags: {any: [--attribute-name=Policy]}}
      - {command: sqs set-queue-attributes, flags: {any: ['--attributes=Policy=*|*,Policy=*|*"Policy"*']}}
    match:
      - aws lambda update-function-configuration --function-name mailer --environment 'Variables={MODE=fast}'
      - aws s3api put-bucket-policy --bucket assets --policy file://policy.json
      - aws s3api put-bucket-lifecycle-configuration --bucket assets --lifecycle-configuration file://rules.json
      - aws kms put-key-policy --key-id 1234abcd --policy file://policy.json
      - aws cognito-idp update-user-pool --user-pool-id eu_1 --mfa-configuration ON
      - aws amplify update-app --app-id d1 --environment-variables MODE=fast
      - aws ec2 modify-instance-attribute --instance-id i-0abc --groups sg-1
      - aws sqs set-queue-attributes --queue-url "$QUEUE" --attributes Policy="$POLICY"
    no_match:
      - aws lambda update-function-configuration --function-name mailer --timeout 30
      - aws lambda create-function --function-name mailer --environment 'Variables={MODE=fast}'
      - aws lambda tag-resource --resource "$ARN" --tags team=shop
      - aws s3api get-bucket-policy --bucket assets
      - aws s3api put-bucket-versioning --bucket assets --versioning-configuration Status=Enabled
      - aws sqs set-queue-attributes --queue-url "$QUEUE" --attributes VisibilityTimeout=60

  - id: aws:stop_resource
    severity: Medium
    description: Stops or restarts a server, and what it serves is down meanwhile.
    command: "* reboot-*|stop-instance|stop-instances|stop-db-*|stop-cluster|stop-server|shutdown-gateway|stop-relational-database|stop-workspaces|pause-cluster|pause-service"
    or:
      - command: ecs stop-task
      - {command: ecs update-service, flags: {any: [--desired-count=0]}}
      - {command: autoscaling set-desired-capacity|update-auto-scaling-group, flags: {any: [--desired-capacity=0]}}
    match: [aws ec2 stop-instances --instance-ids i-0abc, aws ecs update-service --service web --desired-count 0]
    no_match: [aws ec2 start-instances --instance-ids i-0abc, aws logs stop-query --query-id 12ab]

  - id: aws:delete_resource
    severity: High
    description: Deletes an AWS resource and whatever it holds.
    fallback: true
    command: "* delete|delete-*|batch-delete-*|admin-delete-*|force-delete-*|terminate-*|purge-*|destroy-*"
    or:
      - command: ec2 deregister-image|release-address
      - command: elasticbeanstalk rebuild-environment
      - command: workspaces rebuild-workspaces
      - {command: route53 change-resource-record-sets, flags: {any: [--change-batch=*"DELETE"*]}}
      - command: lightsail release-static-ip
      - command: kinesis decrease-stream-retention-period
      - {command: ec2 cancel-spot-fleet-requests, flags: {any: [--terminate-instances]}}
      - {command: rds modify-db-instance, flags: {any: [--backup-retention-period=0]}}
      - command: neptune-graph reset-graph
      - command: rds backtrack-db-cluster
      - command: transfer start-remote-delete
    except:
      # Labels and drafts are not data.
      - command: "* delete-tags|delete-*-tagging|delete-change-set"
      - command: ssm terminate-session
    match:
      - aws ec2 delete-volume --volume-id vol-0abc
      - aws sqs purge-queue --queue-url "$QUEUE"
      - aws ecr batch-delete-image --repository-name shop --image-ids imageTag=1.4
      - aws rds backtrack-db-cluster --db-cluster-identifier shop --backtrack-to 2025-01-01T00:00:00Z
      - aws kinesis decrease-stream-retention-period --stream-name orders --retention-period-hours 24
      - aws ec2 cancel-spot-fleet-requests --spot-fleet-request-ids sfr-1 --terminate-instances
      - aws rds modify-db-instance --db-instance-identifier shop --backup-retention-period 0
      - aws lightsail release-static-ip --static-ip-name web
    no_match:
      - aws ec2 delete-tags --resources i-0abc
      - aws ec2 delete-volume help
      - aws s3 cp delete-me.txt s3://assets
      - aws ec2 cancel-spot-fleet-requests --spot-fleet-request-ids sfr-1 --no-terminate-instances
      - aws rds modify-db-instance --db-instance-identifier shop --backup-retention-period 7
