# The team's shellfirm policy for this folder and all below it. It adds to each
# person's settings and cannot loosen them. Test it with "shellfirm policy validate".
version: 1

# Ids that are always refused. "shellfirm check --list" shows them all.
deny:
#  - git:force_push

# Harder challenges for particular ids: Enter, Math or Yes.
overrides:
#  - id: git:reset
#    challenge: Yes
#    on_branches: [main, release/*]

# Checks for the project's own tools.
checks:
#  - id: project:wipe_staging
#    from: project
#    test: make\s+wipe-staging
#    description: Empties the staging database, which everyone shares.
#    severity: High
