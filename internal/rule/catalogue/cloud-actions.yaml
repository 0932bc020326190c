# These tools take a service and the name of an API action.
programs: [aliyun, tccli]
grammar:
  valued: [--profile, --region]
except:
  - flags: {any: [--dryrun, --DryRun, --generate-cli-skeleton]}
  - command: "* * help"
rules:
  - id: cloud:delete_action
    severity: High
    description: Deletes a cloud resource and whatever it holds.
    command: "* Delete*|DELETE|Terminate*|Destroy*|ReleaseInstance"
    or:
      - {program: [aliyun], command: oss rm}
    except:
      - command: "* DeleteTag*"
    match: [aliyun ecs DeleteInstance --InstanceId i-123, tccli cvm TerminateInstances --InstanceIds ins-1]
    no_match: [aliyun ecs DescribeInstances, aliyun configure delete --profile old]
