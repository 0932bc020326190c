# Jujutsu records every state in its operation log, so only what shortens that log loses work.
programs: [jj, bzr, brz, darcs, pijul, cvs, dvc, dolt, bfg, git-filter-repo]
grammar:
  valued: [-m, --message, -R, --repository]
except:
  - flags: {any: [-h, --dry-run, --dry]}
rules:
  - id: vcs:discard_changes
    severity: High
    description: Discards uncommitted changes or untracked files.
    program: [bzr, brz, darcs]
    command: revert
    flags: {none: [--forget-merges]}
    or:
      - {program: [bzr, brz], command: clean-tree}
      - {program: [bzr, brz], command: shelve, flags: {any: [--destroy]}}
      - {program: [bzr, brz], command: remove|rm|del, flags: {any: [--no-backup]}}
      - {program: [darcs], command: clean}
      - {program: [pijul], command: reset}
      - {program: [cvs], command: update|up, flags: {any: [-C], none: [-n]}}
      - {program: [dvc], command: checkout|pull, flags: {any: [-f, --force]}}
      - {program: [dvc], command: remove|rm, flags: {any: [--outs]}}
      - {program: [dolt], command: reset, flags: {any: [--hard]}}
      - {program: [dolt], command: clean}
      - {program: [dolt], command: stash drop|clear}
    match:
      - bzr revert
      - dvc checkout --force
      - dolt reset --hard
    no_match:
      - bzr clean-tree --dry-run
      - dvc checkout
      - jj restore notes.txt
      - dolt reset orders

  - id: vcs:drop_history
    severity: High
    description: Erases recorded history, so that older states cannot be restored.
    program: [jj]
    command: op|operation abandon
    or:
      - {program: [jj], command: util gc, flags: {any: [--expire=now]}}
      - {program: [darcs], command: obliterate|unpull, flags: {none: [-o, --output, -O, --output-auto-name]}}
      - {program: [cvs], command: admin, flags: {any: [-o]}}
      - {program: [dvc], command: gc|destroy}
      - {program: [dolt], command: push, flags: {any: [-f, --force]}}
      - {program: [dolt], command: branch, flags: {any: [-D]}}
      - {program: [dolt], command: filter-branch}
      - {program: [bfg], flags: {any: [-b, -B, -D, "--strip-*", "--delete-*", --replace-text]}}
      - {program: [git-filter-repo], flags: {none: [--analyze, --version]}}
    match:
      - darcs obliterate --last 3
      - dvc gc --workspace --cloud
      - jj op abandon ..@-
      - bfg --delete-files id_rsa
      - dolt push --force origin main
      - git-filter-repo --path docs
    no_match:
      - dvc gc --workspace --dry
      - jj abandon
      - git-filter-repo --analyze
