programs: [netlify, ntl, netlify-cli]
except:
  - flags: {any: [-h]}
rules:
  - id: netlify:sites_delete
    severity: Critical
    description: Deletes the site with its deploys, settings and form submissions.
    alternative: netlify unlink
    alternative_info: Disconnects this folder and leaves the site up.
    command: sites:delete
    or:
      - command: api deleteSite
    match: [netlify sites:delete 1a2b --force]
    no_match: [netlify sites:list]

  - id: netlify:env_unset
    severity: High
    description: Removes a variable that builds and functions may need.
    alternative: netlify env:get <name> --context <context>
    alternative_info: Prints one context's value, so save each context that has one. A secret value cannot be read back.
    command: env:unset|env:delete|env:remove
    match: [netlify env:unset API_KEY]
    no_match: [netlify env:get API_KEY]

  - id: netlify:env_clone
    severity: High
    description: Overwrites the site's variables with those of another site or of a file.
    alternative: netlify env:list --plain --context <context>
    alternative_info: Prints one context's values, in a folder that is linked to the site being overwritten. Secret values cannot be read back.
    command: env:clone|env:migrate
    or:
      - {command: env:import, flags: {any: [-r, --replace-existing]}}
    match: [netlify env:clone --to 1a2b, netlify env:import .env --replace-existing]
    no_match: [netlify env:import .env]

  - id: netlify:delete_data
    severity: Medium
    description: Deletes a stored blob, or an add-on with its data.
    command: blobs:delete|blob:delete|addons:delete
    match: [netlify blobs:delete uploads avatar, "netlify blob:delete uploads avatar"]
    no_match: [netlify blobs:list uploads]

  - id: netlify:reset_database
    severity: High
    description: Drops every table in the local development database.
    command: database|db reset
    match: [netlify database reset]
    no_match: [netlify database status]
