programs: [pulumi]
grammar:
  valued: [-s, --stack, -C, --cwd, -m, --message, -t, --target]
except:
  - flags: {any: [-h, --preview-only]}
rules:
  - id: cloud:pulumi_destroy
    severity: Critical
    description: Destroys every resource in the stack, databases and disks included.
    alternative: pulumi destroy --preview-only
    alternative_info: Lists what would be destroyed, and changes nothing.
    runnable: <same> --preview-only <rest -y --yes -f --skip-preview>
    command: destroy|down|dn
    match: [pulumi destroy --yes, pulumi -s prod down]
    no_match: [pulumi destroy --preview-only]

  - id: cloud:pulumi_up_unreviewed
    severity: Medium
    description: Applies changes that nobody has read, which may replace or destroy resources.
    alternative: pulumi preview
    alternative_info: Shows the changes, and makes none.
    command: up|update
    flags: {any: [-y, --yes, -f, --skip-preview]}
    match: [pulumi up --yes]
    no_match: [pulumi up]

  - id: cloud:pulumi_forget
    severity: High
    description: Deletes or replaces a stack's state, or forgets resources that then run unmanaged.
    alternative: pulumi stack export --stack <stack> --file <new file>
    alternative_info: Saves the present state first.
    command: stack|env rm|remove
    or:
      - command: stack import
      - command: state delete|remove|rm
    match: [pulumi stack rm prod --force, pulumi state delete "$URN", pulumi stack import --file old.json]
    no_match: [pulumi config rm region, pulumi stack tag rm owner, pulumi stack export]
