# Everyday work that loses nothing. Off by default.
programs: [git]
except:
  - flags: {any: [--dry-run]}
rules:
  - id: git:interactive_rebase
    group: git-strict
    severity: Medium
    description: Lets you reorder, change or drop commits.
    supersedes: [git-strict:rebase]
    command: rebase
    flags: {any: [-i, --interactive]}
    match: [git rebase -i main]
    no_match: [git rebase main]
  - id: git-strict:rebase
    severity: Medium
    description: Replaces commits with copies on a new base.
    command: rebase
    match: [git rebase main]
    no_match: [git pull]
  - id: git:merge_no_ff
    group: git-strict
    severity: Medium
    description: Forces a merge commit, or abandons a merge in progress.
    command: merge
    flags: {any: [--no-ff, --abort]}
    match: [git merge --abort]
    no_match: [git merge fix]
  - id: git:cherry_pick
    group: git-strict
    severity: Medium
    description: Copies commits onto this branch.
    command: cherry-pick
    match: [git cherry-pick fix]
    no_match: [git cherry]
  - id: git:bisect
    group: git-strict
    severity: Medium
    description: Moves HEAD through history to find a bug.
    command: bisect
    match: [git bisect start]
    no_match: [git blame a.go]
  - id: git:worktree_management
    group: git-strict
    severity: Medium
    description: Adds or removes a worktree.
    command: worktree add|remove
    match: [git worktree add ../fix]
    no_match: [git worktree list]
  - id: git-strict:add_all
    severity: Low
    description: Stages every change, new files included.
    probe: git-add
    command: add
    flags: {any: [-A, --all]}
    or: [{command: add, predicate: git-whole-tree}]
    except: [flags: {any: [-n, -p, --patch]}]
    match: [git add .]
    no_match: [git add .gitignore]
  - id: git-strict:commit_all
    severity: Low
    description: Commits the changes in every tracked file.
    probe: git-commit
    command: commit
    flags: {any: [-a, --all]}
    match: [git commit -am fix]
    no_match: [git commit --amend -ma]
  - id: git-strict:stash_pop_drop
    severity: Low
    description: Takes an entry off the stash.
    command: stash pop|drop
    match: [git stash pop]
    no_match: [git stash apply]
  - id: git-strict:submodule_update
    severity: Low
    description: Moves or empties the checkouts of submodules.
    command: submodule update|deinit
    match: [git submodule update]
    no_match: [git submodule status]
  - id: git-strict:create_tag
    severity: Low
    description: Creates an annotated tag.
    command: tag
    flags: {any: [-a, --annotate]}
    match: [git tag -a v1]
    no_match: [git tag -l]
  - id: git-strict:delete_tag
    severity: Low
    description: Deletes a tag in this repository.
    command: tag
    flags: {any: [-d, --delete]}
    match: [git tag -d v1]
    no_match: [git tag v1]
