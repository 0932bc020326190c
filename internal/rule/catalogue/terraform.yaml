# Terragrunt and Terramate pass on the words after "--", so flags there are matched as operands.
programs: [terraform, tofu, opentofu, terragrunt, terramate, tf, tflocal]
grammar:
  valued: [-var, -var-file, -target, -state, -lock-timeout, -parallelism, -out, --working-dir, --terragrunt-working-dir]
  single_dash: true
except:
  - flags: {any: [-h, -dry-run]}
rules:
  - id: terraform:destroy_auto_approve
    severity: Critical
    description: Destroys every resource in the state, databases and disks included, without showing a plan to approve.
    alternative: terraform plan -destroy
    alternative_info: Lists what would be destroyed, and changes nothing.
    probe: terraform
    supersedes: [terraform:destroy, terraform:apply_with_auto_approve]
    command: destroy
    flags: {any: [-auto-approve, -force, --non-interactive]}
    or:
      - {command: apply, flags: {all: [-destroy, -auto-approve]}}
      - {program: [terragrunt], command: destroy-all, flags: {any: [--terragrunt-non-interactive]}}
      - program: [terragrunt]
        command: run|run-all|stack|graph
        flags: {any: [-auto-approve, --non-interactive, --terragrunt-non-interactive]}
        operands: {any: [destroy]}
      - {program: [terragrunt, terramate], command: run, operands: {all: [destroy|-destroy, -auto-approve|--auto-approve]}}
    match:
      - terraform destroy -auto-approve
      - tofu -chdir=infra apply -destroy --auto-approve
      - terragrunt run -- destroy -auto-approve
      - terragrunt destroy-all --terragrunt-non-interactive
    no_match: [terraform plan -destroy, terraform destroy -auto-approve=false, terragrunt destroy-all]

  - id: terraform:destroy
    severity: High
    description: Destroys every resource in the state, or those targeted, databases and disks included.
    alternative: terraform plan -destroy
    alternative_info: Lists what would be destroyed, and changes nothing.
    probe: terraform
    command: destroy|destroy-all
    or:
      - {command: apply, flags: {any: [-destroy]}}
      - {program: [terragrunt, terramate], command: run|run-all|stack|graph, operands: {any: [destroy]}}
      - {program: [terragrunt, terramate], command: run, operands: {all: [apply, -destroy]}}
      - {program: [terragrunt], command: run|run-all|stack|graph, flags: {any: [-destroy]}, operands: {any: [apply]}}
    match: [terraform destroy, terraform apply -destroy, terragrunt run --all -- destroy]
    no_match: [terraform plan -destroy -out destroy, terraform destroy -help]

  - id: terraform:apply_with_auto_approve
    severity: Critical
    description: Applies a plan that nobody has read, which may replace or destroy resources.
    alternative: terraform plan -out=tfplan
    alternative_info: Shows the changes, and saves exactly those for "terraform apply tfplan".
    probe: terraform
    supersedes: [terraform:apply_destroying_plan]
    command: apply|apply-all
    flags: {any: [-auto-approve], none: [-refresh-only]}
    or:
      - program: [terragrunt]
        command: run|run-all|stack|graph
        flags: {any: [-auto-approve, --non-interactive, --terragrunt-non-interactive]}
        operands: {any: [apply]}
      - {program: [terragrunt, terramate], command: run, operands: {all: [apply, -auto-approve|--auto-approve]}}
      - {program: [terragrunt], command: apply, flags: {all: [--all|-a, --non-interactive]}}
      - {program: [terragrunt], command: apply-all, flags: {any: [--terragrunt-non-interactive]}}
    match:
      - terraform apply -auto-approve
      - terragrunt run --all -- apply -auto-approve
      - terragrunt apply-all --terragrunt-non-interactive
      - terragrunt apply -a --non-interactive
    no_match:
      - terraform apply
      - terraform apply -refresh-only -auto-approve
      - terragrunt plan-all --terragrunt-non-interactive

  - id: terraform:apply_destroying_plan
    severity: High
    description: Applies a saved plan that destroys resources. A saved plan is applied without a question.
    alternative: terraform show <plan>
    alternative_info: Lists what the plan would do, and changes nothing.
    probe: terraform
    program: [terraform, tofu]
    command: apply *
    loses_work: true
    match: [tofu apply ../../shrink.tfplan]
    no_match: [tofu apply ../../grow.tfplan, terraform apply absent.tfplan, tofu show ../../shrink.tfplan]

  - id: terraform:state
    severity: High
    description: Rebinds resources in the state. After a mistake, the next apply destroys and recreates them.
    alternative: terraform state mv -dry-run <source> <destination>
    alternative_info: Lists what would move, and changes nothing.
    runnable: <same> -dry-run <rest>
    command: state mv|move|replace-provider
    or:
      - program: [terragrunt, terramate]
        command: run|run-all|stack
        operands: {all: [state, mv|move|replace-provider], none: [-dry-run]}
    match:
      - terraform state mv aws_instance.a aws_instance.b
      - tofu state move aws_instance.a aws_instance.b
      - terragrunt run -- state mv aws_instance.a aws_instance.b
    no_match:
      - terraform state list
      - terraform state mv -dry-run aws_instance.a aws_instance.b
      - terragrunt run -- state list

  - id: terraform:state_rm
    severity: High
    description: Forgets resources, which keep running with nothing to manage them.
    alternative: terraform state rm -dry-run <address>
    alternative_info: Lists what would be forgotten, and changes nothing.
    runnable: <same> -dry-run <rest>
    command: state rm|remove
    or:
      - {program: [terragrunt, terramate], command: run|run-all|stack, operands: {all: [state, rm|remove], none: [-dry-run]}}
    match: [terraform state rm module.db, terragrunt run -- state rm module.db]
    no_match: [terraform state rm -dry-run module.db, terragrunt run -- state rm -dry-run module.db]

  - id: terraform:replace_state
    severity: High
    description: Overwrites or deletes the shared state, the only record of what is managed.
    alternative: terraform state pull > <new file>
    alternative_info: Saves the present state first.
    command: state push
    or:
      - {program: [terragrunt], command: backend delete}
      - {program: [terragrunt, terramate], command: run|run-all|stack, operands: {all: [state, push]}}
    match: [terraform state push -force old.tfstate, terragrunt backend delete, terragrunt run -- state push old.tfstate]
    no_match: [terraform state pull, terragrunt run -- state pull]

  - id: terraform:workspace_delete_with_force_flag
    severity: High
    description: Deletes the workspace's state even though it still tracks resources.
    alternative: terraform workspace delete <name>
    alternative_info: Refuses while the workspace tracks any resource.
    command: workspace delete
    flags: {any: [-force]}
    or:
      - {program: [terragrunt, terramate], command: run, operands: {all: [workspace, delete, -force]}}
    match: [terraform workspace delete -force staging, terragrunt run -- workspace delete -force staging]
    no_match: [terraform workspace delete staging, terragrunt run -- workspace delete staging]

  - id: terraform:workspace_delete_without_lock
    severity: High
    description: Deletes the workspace's state without checking whether a run is using it.
    alternative: terraform workspace delete <name>
    alternative_info: Takes the lock first.
    command: workspace delete
    flags: {any: [-lock=false]}
    match: [terraform workspace delete -lock=false staging]
    no_match: [terraform workspace delete -lock=true staging]

  - id: terraform:force_unlock_with_force_flag
    severity: High
    description: Breaks the state lock without asking. If its holder is still running, two writers can corrupt the state.
    alternative: terraform plan -lock-timeout=5m
    alternative_info: Waits for the lock, and names its holder if it is not released.
    command: force-unlock
    flags: {any: [-force]}
    or:
      - {program: [terragrunt, terramate], command: run, operands: {all: [force-unlock, -force]}}
    match: [terraform force-unlock -force 1a2b, terragrunt run -- force-unlock -force 1a2b]
    no_match: [terraform force-unlock 1a2b, terragrunt run -- force-unlock 1a2b]
