# Sapling's "sl" shares these commands.
programs: [hg, chg, sl]
grammar:
  valued: [-R, --repository, --cwd, --config, -r, --rev, -m, --message, -I, --include, -X, --exclude]
except:
  - flags: {any: [-h, --dry-run]}
  - {command: revert|remove|rm|rollback, flags: {any: [-n]}}
rules:
  - id: vcs:hg_discard_changes
    severity: High
    description: Discards uncommitted changes, and keeps no backup.
    alternative: hg shelve
    alternative_info: Sets the changes aside, and "hg unshelve" brings them back.
    command: update|up|checkout|co|goto|revert
    flags: {any: [-C, --clean, --no-backup]}
    or:
      - {command: remove|rm, flags: {any: [-f, --force], none: [-A, --after]}}
    match: [hg update --clean, hg revert --all --no-backup]
    no_match: [hg update default, hg update --check]

  - id: vcs:hg_revert
    severity: Medium
    description: Discards uncommitted changes, leaving only .orig copies that the next revert overwrites.
    alternative: hg shelve
    alternative_info: Sets the changes aside, and "hg unshelve" brings them back.
    command: revert
    flags: {none: [-C, --no-backup, -i, --interactive]}
    match: [hg revert --all]
    no_match: [hg revert --all --dry-run]

  - id: vcs:hg_purge
    severity: High
    description: Deletes untracked files, which Mercurial cannot bring back.
    alternative: hg status --unknown
    alternative_info: Lists the untracked files, and deletes nothing. Add --ignored for what --all takes too.
    command: purge|clean
    flags: {none: [-p, --print, -0, --print0]}
    match: [hg purge --all]
    no_match: [hg purge --print]

  - id: vcs:hg_drop_history
    severity: High
    description: Removes changesets or shelved changes from the repository.
    alternative: hg backout <revision>
    alternative_info: Undoes a changeset with a new one, and keeps the history.
    command: strip|debugstrip|rollback
    or:
      - {command: shelve, flags: {any: [-d, --delete, --cleanup]}}
    match: [hg strip -r 42, hg shelve --cleanup]
    no_match: [hg shelve --list]
