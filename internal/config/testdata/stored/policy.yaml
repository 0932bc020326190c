version: 1
checks:
  - id: shop:wipe_staging
    from: shop
    test: make\s+wipe-staging
    description: Empties the staging database.
overrides:
  - id: git:clean_force
    challenge: Yes
    on_branches: [main, release/*]
deny:
  - git:force_push
context:
  protected_branches: [develop]
