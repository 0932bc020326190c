# Subcommands from git-extras and git-annex.
programs: [git]
except:
  - flags: {any: [-h]}
rules:
  - id: git:extras_discard
    severity: High
    description: Throws away uncommitted changes, and with clear the untracked files too.
    alternative: git stash --include-untracked
    alternative_info: Clears the changes but keeps a copy.
    command: clear|clear-soft|reset-file|delete-submodule
    match: [git clear, git reset-file README.md]
    no_match: [git grep clear]

  - id: git:extras_delete_remote
    severity: High
    description: Deletes the branch or the tag on the remote as well as here.
    alternative: git branch -d <branch>
    alternative_info: Deletes only your own copy, and only if it is merged.
    command: delete-branch|delete-tag
    match: [git delete-branch feature]
    no_match: [git delete-merged-branches]

  - id: git:annex_force_drop
    severity: High
    description: Drops the files' contents even if no other repository has them.
    alternative: git annex drop <path>
    alternative_info: Refuses unless enough other copies exist.
    command: annex drop|dropunused|dropkey
    flags: {any: [--force]}
    match: [git annex drop --force data]
    no_match: [git annex drop data]
