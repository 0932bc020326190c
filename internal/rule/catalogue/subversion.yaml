programs: [svn]
grammar:
  valued: [-m, --message, -r, --revision, --username, --password, --depth]
except:
  - flags: {any: [-h, --dry-run]}
rules:
  - id: vcs:svn_revert
    severity: High
    description: Discards uncommitted changes, which Subversion cannot bring back.
    alternative: svn diff --git > <new file>
    alternative_info: Saves the changes first, those to binary files too. Unversioned files are left out.
    command: revert
    or:
      - {command: delete|del|remove|rm, flags: {any: [--force], none: [--keep-local]}}
    match: [svn revert -R ., svn rm --force notes.txt]
    no_match: [svn rm notes.txt, svn commit -m revert]

  - id: vcs:svn_remove_unversioned
    severity: High
    description: Deletes unversioned or ignored files, which Subversion cannot bring back.
    alternative: svn status --no-ignore
    alternative_info: Lists those files, and deletes nothing.
    command: cleanup
    flags: {any: [--remove-unversioned, --remove-ignored]}
    match: [svn cleanup --remove-unversioned]
    no_match: [svn cleanup]

  - id: vcs:svn_delete_remote
    severity: Medium
    description: Commits at once the removal of a path, such as a branch, for everyone.
    command: delete|del|remove|rm
    operands: {any: ["*://*", ^/*]}
    match: [svn rm ^/branches/release -m done]
    no_match: [svn rm src/old.c]
