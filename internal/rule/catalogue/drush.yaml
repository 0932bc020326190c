# The leading "..." of a command allows for a site alias, such as "@prod".
programs: [drush]
except:
  - flags: {any: [-h]}
  # Every command accepts --simulate, but only those that run other programs are sure to honour it.
  - {command: "... sql:drop|sql-drop|sql:create|sql-create|sql:sync|sql-sync", flags: {any: [--simulate]}}
rules:
  - id: database:drupal_reset
    severity: Critical
    description: Drops every table in the site's database.
    alternative: drush sql:dump --result-file=backup.sql
    alternative_info: Keeps a copy to restore from.
    command: "... sql:drop|sql-drop|sql:create|sql-create|site:install|site-install|sql:sync|sql-sync"
    or:
      - command: si|sin
      - command: "@* si|sin"
    match:
      - drush sql:drop -y
      - drush @prod site:install
      - drush sin minimal
    no_match:
      - drush sql:dump
      - drush sql:drop --simulate
      - drush language:add si

  - id: database:drupal_delete
    severity: High
    description: Deletes content or a module's data, or overwrites every user's password and address.
    alternative: drush sql:dump --result-file=backup.sql
    alternative_info: Keeps a copy to restore from.
    command: "... entity:delete|entity-delete|edel|pm:uninstall|pm-uninstall|pmu|sql:sanitize|sql-sanitize|sqlsan"
    match:
      - drush entity:delete node --bundle=article
      - drush @prod sql:sanitize
      - drush pmu commerce
      - drush entity:delete node --simulate
    no_match:
      - drush pm:list
