programs: [heroku]
grammar:
  valued: [-a, --app, -r, --remote, --confirm]
except:
  - flags: {any: [-h]}
rules:
  - id: heroku:destroy_app
    severity: Critical
    description: Destroys the app with its add-ons, databases included.
    alternative: heroku pg:backups:capture -a <app> && heroku pg:backups:download -a <app>
    alternative_info: Saves the database as it is now. Backups that stay on Heroku go with the app.
    command: apps:destroy|apps:delete|destroy
    match: [heroku apps:destroy --app shop --confirm shop]
    no_match: [heroku apps:info --app shop]

  - id: heroku:destroy_addons
    severity: High
    description: Destroys the add-on and the data that it holds.
    alternative: heroku addons:info <add-on>
    alternative_info: Shows which apps use it, and changes nothing.
    command: addons:destroy|addons:remove
    match: [heroku addons:destroy heroku-postgresql]
    no_match: [heroku addons:create heroku-postgresql]

  - id: heroku:detach_addon
    severity: Medium
    description: Cuts the app off from the add-on.
    command: addons:detach
    match: [heroku addons:detach DATABASE]
    no_match: [heroku addons:attach shop-db]

  - id: heroku:reset_database
    severity: Critical
    description: Erases the database, or replaces its data with another's.
    alternative: heroku pg:backups:capture <database> -a <app>
    alternative_info: Takes a backup to restore from.
    command: pg:reset|pg:backups:restore|pg:copy
    or:
      - command: pg:backups restore
    match: [heroku pg:reset DATABASE --confirm shop, heroku pg:backups:restore b101 DATABASE_URL]
    no_match: [heroku pg:backups:capture]

  - id: heroku:kill_connections
    severity: Medium
    description: Cuts every connection to the database, and rolls back the open transactions.
    command: pg:killall
    match: [heroku pg:killall -a shop]
    no_match: [heroku pg:ps -a shop]

  - id: heroku:restart_app_dynos
    severity: Medium
    description: Restarts dynos, which drops their connections and the files written on them.
    command: ps:restart|dyno:restart|restart
    match: [heroku ps:restart web]
    no_match: [heroku ps]

  - id: heroku:stop_app_dynos
    severity: High
    description: Stops dynos, and the work that they are doing.
    command: ps:stop|dyno:stop|stop
    or:
      - {command: ps:scale|dyno:scale|scale, operands: {any: ["*=0", "*=0:*"]}}
    match: [heroku ps:stop web.1, heroku ps:scale web=0]
    no_match: [heroku ps:scale web=10]

  - id: heroku:kill_app_dynos
    severity: High
    description: Kills dynos, and the work that they are doing.
    command: ps:kill|dyno:kill|kill
    match: [heroku ps:kill worker.1]
    no_match: [heroku ps:type]

  - id: heroku:enable_maintenance_mode
    severity: High
    description: Answers every web request with a maintenance page.
    command: maintenance:on
    match: [heroku maintenance:on -a shop]
    no_match: [heroku maintenance:off -a shop]

  - id: heroku:remove_member
    severity: High
    description: Takes away a person's access to the team's apps.
    command: members:remove
    match: [heroku members:remove ana@example.com --team shop]
    no_match: [heroku members --team shop]

  - id: heroku:remove_user_access
    severity: High
    description: Takes away a person's access to the app.
    command: access:remove
    match: [heroku access:remove ana@example.com]
    no_match: [heroku access:add ana@example.com]

  - id: heroku:remove_yourself_from_app
    severity: Medium
    description: Gives up your own access to the app.
    command: apps:leave|leave
    match: [heroku apps:leave -a shop]
    no_match: [heroku apps:join -a shop]

  - id: heroku:remove_app_container
    severity: High
    description: Removes the process type, and stops its dynos.
    command: container:rm
    match: [heroku container:rm web]
    no_match: [heroku container:push web]

  - id: heroku:unset_environment_variable
    severity: Medium
    description: Removes config vars, and restarts the app without them.
    alternative: heroku config:get <name> -a <app>
    alternative_info: Prints the value, to save first.
    command: config:unset|config:remove
    match: [heroku config:unset SECRET_KEY]
    no_match: [heroku config:get SECRET_KEY]

  - id: heroku:destroy_client
    severity: High
    description: Deletes the OAuth client, so that nothing can sign in through it.
    command: clients:destroy
    match: [heroku clients:destroy 0123-4567]
    no_match: [heroku clients:info 0123-4567]

  - id: heroku:rotate_oauth_client
    severity: Medium
    description: Replaces the OAuth client's secret, and whatever holds the old one is locked out.
    command: clients:rotate
    match: [heroku clients:rotate 0123-4567]
    no_match: [heroku clients]

  - id: heroku:rename_app_name
    severity: Medium
    description: Changes the app's address, and the old one stops answering.
    command: apps:rename|rename
    match: [heroku apps:rename store]
    no_match: [heroku apps:create store]

  - id: heroku:reset_repo
    severity: High
    description: Empties the app's git repository on Heroku.
    command: repo:reset
    match: [heroku repo:reset -a shop]
    no_match: [heroku repo:purge_cache -a shop]

  - id: heroku:delete_resource
    severity: High
    description: Deletes something that an app relies on, such as a domain, a certificate or a backup.
    fallback: true
    command: "*:destroy|*:delete|domains:remove|domains:clear|certs:remove|authorizations:revoke"
    except:
      - command: sessions:destroy # Only signs out.
    match: [heroku domains:clear -a shop, heroku pg:backups:delete b101, "heroku authorizations:revoke 0123"]
    no_match: [heroku plugins:remove heroku-repo, heroku run echo apps:destroy, "heroku sessions:destroy 0123"]

  - id: heroku:disable_app_feature
    group: heroku-strict
    severity: Medium
    description: Switches off a platform feature for the app.
    command: features:disable
    match: [heroku features:disable preboot]
    no_match: [heroku features:enable preboot]

  - id: heroku:update_oauth_client
    group: heroku-strict
    severity: Medium
    description: Changes the OAuth client's name or redirect address.
    command: clients:update
    match: [heroku clients:update 0123-4567 --name shop]
    no_match: [heroku clients:info 0123-4567]

  - id: heroku:update_collaborators_access
    group: heroku-strict
    severity: Medium
    description: Changes what a collaborator may do with the app.
    command: access:update
    match: [heroku access:update ana@example.com --permissions view]
    no_match: [heroku access]
