# What a push overwrites or deletes on the remote.
programs: [git]
except:
  - flags: {any: [-n, --dry-run]}
rules:
  - id: git:force_push
    severity: High
    description: Force push can overwrite remote history.
    alternative: git push --force-with-lease
    alternative_info: Prevents overwriting others' work
    runnable: <same> --force-with-lease <rest -f --force>
    probe: git-force-push
    command: push
    flags: {any: [-f, --force]}
    or:
      - {command: push, operands: {any: [+*]}}
      # A configured refspec that forces, or a lease on commits that the branch never contained.
      - {command: push, predicate: git-overwrites-branch}
    match: [git push --force, git push -uf origin main, git push origin +main]
    no_match: [git push --force-with-lease, git push -nf]
  - id: git:push_delete_branch
    severity: High
    description: Deletes a branch or tag on the remote, for everyone.
    probe: git-push-delete
    command: push
    flags: {any: [-d, --delete]}
    or: [{command: push, operands: {any: [":?*", "+:?*"]}}]
    match: [git push origin --delete fix, "git push origin :fix"]
    no_match: ["git push origin HEAD:fix"]
  - id: git:push_prune
    severity: High
    description: Deletes the remote branches that do not exist here.
    alternative: git push --prune --dry-run
    alternative_info: Lists them, and deletes nothing.
    runnable: <same> --dry-run <rest>
    command: push
    flags: {any: [--prune]}
    match: [git push --prune --all]
    no_match: [git fetch --prune]
  - id: git:push_mirror
    severity: Critical
    description: Replaces every branch and tag on the remote, and deletes the rest.
    alternative: git push --all
    alternative_info: Sends every branch, and overwrites or deletes none.
    command: push
    flags: {any: [--mirror]}
    or: [{command: push, predicate: git-mirrors}]
    match: [git push --mirror backup]
    no_match: [git clone --mirror a b]
