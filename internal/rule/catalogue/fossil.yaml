programs: [fossil]
grammar:
  valued: [-m, -R, --repository]
except:
  - {command: clean, flags: {any: [-n, --dry-run, --dirsonly]}}
  - {command: purge, flags: {any: [--dry-run, --explain]}}
rules:
  - id: vcs:fossil_discard_changes
    severity: High
    description: Discards uncommitted changes or unmanaged files. "fossil undo" reaches back one command at most.
    alternative: fossil stash snapshot -m <comment>
    alternative_info: Saves the changes to managed files. It leaves out unmanaged ones, which "fossil extras" lists.
    command: revert|clean
    or:
      - {command: checkout|co, flags: {any: [-f, --force], none: [--keep]}}
      - command: stash drop|rm
    match: [fossil clean -x, fossil revert, fossil revert --dry-run]
    no_match: [fossil clean --dry-run, fossil stash list, fossil clean --dirsonly]

  - id: vcs:fossil_erase
    severity: High
    description: Erases artifacts, passwords or private branches from the repository for good.
    command: scrub
    or:
      - command: purge obliterate
    match: [fossil scrub --verily, fossil purge obliterate 3]
    no_match: [fossil purge list, fossil purge obliterate 3 --explain]
