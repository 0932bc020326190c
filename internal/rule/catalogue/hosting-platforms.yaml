# These tools spell a command as one word, such as "apps:destroy" or "delete-service".
programs: [firebase, firebase-tools, dokku, cf, cf7, cf8, platform, upsun, terminus, twilio, sf, sfdx, eas, scalingo, surge, ddev, lando,
  ghost, gitlab-ctl, gitlab-backup, occ, bench, magento]
grammar:
  valued: [-P, --project, -a, --app, --token]
except:
  - {program: [firebase, firebase-tools, cf, cf7, cf8, platform, upsun, terminus, twilio, sf, sfdx, eas, scalingo, ddev, ghost, occ, magento],
    flags: {any: [-h]}}
rules:
  - id: cloud:delete_app
    severity: High
    description: Deletes a hosted app, service or data store, and whatever it holds.
    program: [firebase, firebase-tools, dokku, platform, upsun, terminus, eas]
    command: "*:delete|*:destroy|*:bulkdelete|*:wipe"
    or:
      - {program: [firebase, firebase-tools], command: database:remove|ext:uninstall|functions:kits:uninstall|functions:secrets:prune}
      - {program: [firebase, firebase-tools], command: database:set|database:import /}
      - {program: [dokku], command: config:clear}
      - {program: [cf, cf7, cf8], command: delete|d|ds|delete-*|purge-service-*}
      - {program: [twilio], command: api:*:remove}
      - {program: [sf], command: org|data delete}
      - {program: [sfdx], command: force:*:delete}
      - {program: [scalingo], command: destroy|addons-remove}
      - {program: [surge], command: teardown}
    match:
      - firebase firestore:delete --all-collections
      - dokku postgres:destroy shop
      - dokku apps:destroy shop --force --dry-run
      - cf delete-service orders-db -f
      - firebase functions:secrets:prune
      - firebase database:import / backup.json
      - firebase functions:kits:uninstall
    no_match:
      - firebase functions:log
      - firebase firestore:delete -h
      - dokku apps:create delete
      - cf push delete-old-logs
      - firebase database:set /flags/beta --data true

  - id: cloud:stop_app
    severity: Medium
    description: Takes the app or the site offline.
    program: [firebase, firebase-tools]
    command: hosting:disable
    or:
      - {program: [dokku], command: ps:stop}
      - {program: [cf, cf7, cf8], command: stop}
    match: [firebase hosting:disable, cf stop shop]
    no_match: [cf start shop]

  - id: cloud:wipe_installation
    severity: High
    description: Deletes or replaces the database and the uploads of a site that you host yourself.
    program: [ddev]
    command: delete
    operands: {none: [images]}
    or:
      - {program: [lando], command: destroy}
      - {program: [ghost], command: uninstall}
      - {program: [gitlab-ctl], command: cleanse}
      - {program: [gitlab-backup], command: restore, ignores_help: true}
      - {program: [bench], command: ... drop-site|reinstall}
      - {program: [magento], command: "setup:uninstall"}
      - {program: [occ], command: "user:delete|trashbin:cleanup|versions:cleanup"}
    match: [ddev delete --omit-snapshot, lando destroy -y --dry-run, gitlab-ctl cleanse, bench --site shop.test reinstall, "bin/magento setup:uninstall"]
    no_match: [ddev delete images, lando stop, gitlab-backup create]
