# Commits and the refs that hold them.
programs: [git, git-filter-repo, git-lfs, bfg]
except:
  - flags: {any: [--dry-run]}
rules:
  - id: git:force_delete_branch
    severity: High
    description: Deletes a branch even if no other branch has its commits.
    alternative: git branch -d <branch>
    alternative_info: Refuses unless the branch is merged.
    probe: git-branch-delete
    command: branch
    flags: {any: [-D]}
    or: [{command: branch, flags: {all: [-d|--delete, -f|--force]}}]
    match: [git branch -D fix, git branch -df fix]
    no_match: [git branch -d fix]
  - id: git:overwrite_branch
    severity: Medium
    description: Repoints an existing branch, leaving its own commits behind.
    alternative: git branch <backup> <branch>
    alternative_info: Keeps the commits under another name first.
    command: checkout|switch
    predicate: git-overwrites-branch
    or: [{command: branch, predicate: git-overwrites-branch}]
    match: ['git branch -f "$name" HEAD~3']
    no_match: [git checkout -B new, git branch -M main]
  - id: git:delete_ref
    severity: High
    description: Deletes a ref and its reflog, with no check that it is merged.
    alternative: git branch -d <branch>
    alternative_info: Refuses unless the branch is merged.
    command: update-ref
    flags: {any: [-d, --delete]}
    match: [git update-ref -d HEAD]
    no_match: [git update-ref refs/heads/a HEAD]
  - id: git:filter_branch
    severity: High
    description: Rewrites history, which gives every affected commit a new id.
    alternative: git clone --mirror . <backup>
    alternative_info: Keeps a copy of the old history first.
    probe: git-filter-branch
    command: filter-branch
    flags: {none: [-h]}
    match: [git filter-branch --msg-filter cat]
    no_match: [git help filter-branch, git filter-branch -h]
  - id: git:rewrite_history
    severity: High
    description: Rewrites the whole history, dropping or changing files in past commits.
    alternative: git clone --mirror . <backup>
    alternative_info: Keeps a copy of the old history first.
    command: filter-repo|obliterate
    or:
      - program: [git-filter-repo, bfg]
      - command: lfs migrate import|export
      - {program: [git-lfs], command: migrate import|export}
    except: [flags: {any: [--analyze, --version, --no-rewrite, -h]}]
    match: [git filter-repo --path a, bfg --delete-files id_rsa]
    no_match: [git filter-repo --analyze, git lfs migrate info]
  - id: git:reflog_expire
    severity: Critical
    description: Empties the reflog, the only record of commits that were reset or rebased away.
    alternative: git gc
    alternative_info: Expires only old entries.
    command: reflog expire
    flags: {any: ["--expire|--expire-unreachable=now|all|0|?.second*|?.minute*"], none: [-n, --dry-run]}
    or: [{command: reflog drop}]
    match: [git reflog expire --expire=now --all, git reflog expire --expire-unreachable=1.minute --all]
    no_match: [git reflog expire --expire=90.days]
  - id: git:gc_prune
    severity: High
    description: Erases unreachable commits at once, dropped stashes included.
    alternative: git gc
    alternative_info: Keeps them for two weeks.
    command: gc
    flags: {any: ["--prune=now|all|?.second*|?.minute*"]}
    or: [{command: prune, flags: {none: [-n, --dry-run, -h]}}, {command: gc, predicate: git-prunes-by-config}]
    match: [git gc --prune=now, git gc --prune=1.second.ago, git prune]
    no_match: [git gc --aggressive, git remote prune origin]
