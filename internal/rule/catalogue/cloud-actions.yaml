# These tools take a service and the name of an API action.
programs: [aliyun, tccli]
grammar:
  valued: [--profile, --region, --DryRun]
except:
  - flags: {any: [--dryrun, --DryRun, --generate-cli-skeleton]}
  - {command: "* * help", flags: {none: ["--*=help"]}}
rules:
  - id: cloud:delete_action
    severity: High
    description: Deletes a cloud resource and whatever it holds.
    command: "* Delete*|delete-*|DELETE|Terminate*|Destroy*|ReleaseInstance"
    or:
      - {program: [aliyun], command: oss rm|rb}
    except:
      - command: "* DeleteTag*|delete-tag*"
    match:
      - aliyun ecs DeleteInstance --InstanceId i-123
      - tccli cvm TerminateInstances --InstanceIds ins-1
      - aliyun ecs delete-instance --instance-id i-123
      - aliyun oss rb oss://assets
      - aliyun rds DeleteDatabase --DBName help
      - aliyun ecs DeleteInstances --DryRun false
    no_match:
      - aliyun ecs DescribeInstances
      - aliyun configure delete --profile old
      - aliyun ecs DeleteInstances --DryRun true
      - aliyun oss mb oss://assets
