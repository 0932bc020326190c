# Uncommitted work. Git's rules are in four files so that a command loads only those about it.
programs: [git]
rules:
  - id: git:reset
    severity: High
    description: Throws away uncommitted changes, which are in no reflog.
    alternative: git stash
    alternative_info: Clears the changes but keeps a copy.
    probe: git-reset
    command: reset
    flags: {any: [--hard, --merge]}
    match: [git reset --hard, git reset HEAD~1 --hard]
    no_match: [git reset --soft HEAD~1, git reset HEAD a.go]
  - id: git:force_checkout
    severity: High
    description: Switches by force, overwriting uncommitted changes.
    alternative: git stash
    alternative_info: Clears the changes but keeps a copy.
    probe: git-checkout
    command: checkout
    flags: {any: [-f, --force]}
    match: [git checkout -f main]
    no_match: [git checkout -bfix, git checkout hot-f]
  - id: git:force_switch
    severity: High
    description: Switches by force, overwriting uncommitted changes.
    alternative: git switch --merge <branch>
    alternative_info: Carries the changes over to the other branch.
    probe: git-switch
    command: switch
    flags: {any: [-f, --force, --discard-changes]}
    match: [git switch --discard-changes main]
    no_match: [git switch -cfix]
  - id: git:checkout_discard_all
    severity: High
    description: Overwrites the uncommitted changes in every file.
    alternative: git stash
    alternative_info: Clears the changes but keeps a copy.
    probe: git-checkout
    supersedes: [git:checkout_discard_paths, git:force_checkout]
    command: checkout
    flags: {none: [-p, --patch]}
    predicate: git-whole-tree
    except: [{command: checkout, predicate: git-takes-side}]
    match: [git checkout -- ., git checkout HEAD -- ., "git checkout :/"]
    no_match: [git checkout -p .]
  - id: git:checkout_discard_paths
    severity: High
    description: Overwrites the uncommitted changes in these files.
    alternative: git stash push -- <path>
    alternative_info: Clears the changes but keeps a copy.
    probe: git-checkout
    supersedes: [git:force_checkout]
    command: checkout
    flags: {none: [-p, --patch, -b, -B, --orphan]}
    predicate: git-checkout-paths
    except: [{command: checkout, predicate: git-takes-side}]
    match: [git checkout src/a.go, git checkout -- a, git checkout main src]
    no_match: [git checkout v1.2, git checkout main --, git checkout -b a b]
  - id: git:restore_discard_all
    severity: High
    description: Overwrites the uncommitted changes in every file.
    alternative: git stash
    alternative_info: Clears the changes but keeps a copy.
    probe: git-restore
    supersedes: [git:restore_discard_paths]
    command: restore
    predicate: git-whole-tree
    except: &keeps_files
      - flags: {any: [-p, --patch]}
      - {command: restore, predicate: git-takes-side}
      - {flags: {any: [-S, --staged], none: [-W, --worktree]}}
    match: [git restore ., git restore -SW .]
    no_match: [git restore --staged .]
  - id: git:restore_discard_paths
    severity: High
    description: Overwrites the uncommitted changes in these files.
    alternative: git stash push -- <path>
    alternative_info: Clears the changes but keeps a copy.
    probe: git-restore
    command: restore
    operands: {any: ["*"]}
    or: [{command: restore, flags: {any: [--pathspec-from-file]}}]
    except: *keeps_files
    match: [git restore a.go, git restore -s HEAD~2 a.go]
    no_match: [git restore -S a.go]
  - id: git:discard_resolution
    severity: High
    description: Throws away the edits made since git stopped at a conflict.
    alternative: git diff HEAD > <file>.patch
    alternative_info: Keeps a copy of the edits first.
    runnable: git diff HEAD > <new file>.patch
    probe: git-abort
    supersedes: [git:merge_no_ff, git:cherry_pick, git-strict:rebase]
    command: merge|rebase|cherry-pick|revert|am
    flags: {any: [--abort, --skip]}
    loses_work: true
    or: [{command: checkout|restore, predicate: git-takes-side, loses_work: true}]
    match: [git -C ../merging merge --abort, git -C ../merging checkout --theirs notes.txt]
    no_match: [git merge --abort, git -C ../merging merge --continue]
  - id: git:sparse_checkout_ignored
    severity: High
    description: Deletes the ignored files in the folders that it leaves out.
    alternative: git status --short --ignored
    alternative_info: Lists the ignored files, so that you can move them first.
    probe: git-sparse-checkout
    command: sparse-checkout set
    loses_work: true
    match: [git -C ../merging sparse-checkout set docs]
    no_match: [git -C ../merging sparse-checkout set src, git sparse-checkout list]
  - id: git:delete_all
    severity: High
    description: Deletes every tracked file from the disk.
    alternative: git rm -r --cached .
    alternative_info: Stops tracking the files and leaves them in place.
    probe: git-rm
    supersedes: [git:force_remove]
    command: rm
    flags: {none: [-n, --dry-run, --cached]}
    predicate: git-whole-tree
    match: [git rm -rf ., git rm -r '*']
    no_match: [git rm -r --cached ., git rm -rn .]
  - id: git:force_remove
    severity: High
    description: Deletes tracked files even if they have uncommitted changes.
    alternative: git rm <path>
    alternative_info: Refuses when a change would be lost.
    runnable: <same> <rest -f --force>
    probe: git-rm
    command: rm
    flags: {any: [-f, --force], none: [-n, --dry-run, --cached]}
    match: [git rm -rf src]
    no_match: [git rm -r src]
  - id: git:clean_force
    severity: High
    description: Deletes untracked files, which git cannot bring back.
    alternative: git clean --dry-run
    alternative_info: Lists what would go, and deletes nothing.
    runnable: <same> --dry-run <rest>
    probe: git-clean
    command: clean
    # Not only with -f, which clean.requireForce can make unnecessary.
    flags: {none: [-n, --dry-run, -i, --interactive, -h]}
    match: [git clean -fd, sudo git -C app clean -xdf, git -c clean.requireForce=false clean -d]
    no_match: [git clean -fdn, git clean -di]
  - id: git:overwrite_files
    severity: High
    description: Overwrites working files, uncommitted changes included.
    alternative: git stash
    alternative_info: Clears the changes but keeps a copy.
    command: read-tree
    flags: {all: [-u, --reset], none: [-n, --dry-run]}
    or: [{command: checkout-index, flags: {any: [-f, --force], none: [--prefix, --temp]}}]
    match: [git read-tree -u --reset HEAD, git checkout-index -af]
    no_match: [git read-tree -mu HEAD, git checkout-index -af --prefix=out/]
  - id: git:force_remove_worktree
    severity: High
    description: Deletes a worktree with the files and commits that only it holds.
    alternative: git -C <path> status --short --branch --ignored
    alternative_info: Shows what is there. Even without --force, git deletes ignored files and a detached HEAD.
    probe: git-worktree-remove
    supersedes: [git:worktree_management]
    command: worktree remove
    flags: {any: [-f, --force]}
    or: [{command: worktree remove, loses_work: true}]
    match: [git worktree remove --force ../fix]
    no_match: [git worktree remove ../fix]
  - id: git:force_submodule
    severity: High
    description: Throws away uncommitted changes inside submodules.
    alternative: git submodule foreach git status --short
    alternative_info: Shows the changes that would be lost.
    supersedes: [git-strict:submodule_update]
    command: submodule deinit|update
    flags: {any: [-f, --force]}
    match: [git submodule deinit -f lib]
    no_match: [git submodule update --init]
  - id: git:stash_drop
    severity: High
    description: Deletes a stash entry, which may be the only copy of that work.
    alternative: git stash branch <name>
    alternative_info: Moves the work to a branch before dropping it.
    probe: git-stash-drop
    supersedes: [git-strict:stash_pop_drop]
    command: stash drop
    flags: {none: [-h]}
    or: [{command: reflog delete, operands: {any: ["stash@*", "refs/stash@*"]}, flags: {none: [-n, --dry-run]}}]
    match: [git stash drop, "git reflog delete stash@{1}"]
    no_match: [git stash -m drop, git stash drop -h, "git reflog delete HEAD@{1}"]
  - id: git:stash_clear
    severity: High
    description: Deletes every stash entry.
    alternative: git stash list
    alternative_info: Shows what is there, to drop entries one by one.
    probe: git-stash-clear
    command: stash clear
    flags: {none: [-h]}
    match: [git stash clear]
    no_match: [git stash push -m clear]
