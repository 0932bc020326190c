# The team's shellfirm policy for this folder and all below it. It adds to each
# person's settings and cannot loosen them. Remove the "#" before what you want,
# then run "shellfirm policy test", which tries the examples and runs no command.
version: 1

# Checks that are refused with no challenge. "shellfirm check --list" shows the ids.
deny:
#  - git:push_mirror
#  - id: git:force_push
#    message: Others build on this branch. Open a pull request instead.
#    on_branches: [main, release/*]
#    match:
#      - git push --force
#      - {command: git push -f origin main, branch: my-feature}
#    no_match:
#      - {command: git push --force, branch: my-feature}

# Harder challenges for particular ids: Enter, Math or Yes.
overrides:
#  - id: git:reset
#    challenge: Yes
#    on_branches: [main, release/*]

# Files, folders and globs with no other copy, which are guarded as .env is.
precious_paths:
#  - uploads
#  - "*.ckpt"

# Checks for the project's own tools. A rule sees the parsed command, so flags,
# quotes and wrappers such as sudo do not hide an operand from it.
checks:
#  - programs: [make, gmake]
#    rules:
#      - id: project:wipe_staging
#        severity: High
#        description: Empties the staging database, which everyone shares.
#        operands: {any: [wipe-staging]}
#        flags: {none: [-n, --dry-run]}
#        match:
#          - make wipe-staging
#          - make -j2 wipe-staging
#          - make -j 2 wipe-staging
#          - make -C app wipe-staging
#          - make test wipe-staging
#        no_match:
#          - make -n wipe-staging
#          - make wipe-staging-report
#          - git commit -m "make wipe-staging safer"
