# The leading "..." of a command allows for a site alias, such as "@prod".
programs: [wp, wp-cli, wp-cli.phar]
rules:
  - id: database:wordpress_reset
    severity: Critical
    description: Deletes the site's database, tables or content.
    alternative: wp db export --path=<path>
    alternative_info: Keeps a copy to restore from. Use the same path or @alias.
    command: ... db drop|reset|clean
    or:
      - command: ... site empty|delete
    match:
      - wp db reset --yes
      - wp --path=/var/www site empty
      - wp @prod db reset --yes
      - php wp-cli.phar db drop
    no_match:
      - wp db export
      - wp cache flush
      - wp @prod db export

  - id: database:wordpress_import
    severity: High
    description: Replaces the site's tables with those in a dump.
    alternative: wp db export --path=<path>
    alternative_info: Keeps a copy to restore from. Use the same path or @alias.
    command: ... db import
    match:
      - wp db import old.sql
      - wp @staging db import live.sql
    no_match:
      - wp db check

  - id: database:wordpress_delete
    severity: Medium
    description: Deletes accounts or content without putting them in the trash.
    command: ... user|term|menu delete
    or:
      - {command: ... post|comment delete, flags: {any: [--force]}}
    match: [wp user delete 12 --yes, wp post delete 34 --force]
    no_match: [wp post delete 34, wp transient delete --all]
