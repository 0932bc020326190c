programs: [drush]
rules:
  - id: database:drupal_reset
    severity: Critical
    description: Drops every table in the site's database.
    alternative: drush sql:dump --result-file=backup.sql
    alternative_info: Keeps a copy to restore from.
    command: sql:drop|sql-drop|sql:create|sql-create|site:install|site-install|si|sql:sync|sql-sync
    or:
      - command: "@* sql:drop|sql-drop|sql:create|sql-create|site:install|site-install|si"
    match:
      - drush sql:drop -y
      - drush @prod site:install
    no_match:
      - drush sql:dump
      - drush cache:rebuild
