programs: [vercel, vc]
grammar:
  valued: [-t, --token, -S, --scope, --cwd, -A, --local-config]
except:
  - flags: {any: [-h]}
rules:
  - id: vercel:remove
    severity: Critical
    description: Takes deployments offline for good. Given a project's name, removes all of them.
    alternative: vercel list <name>
    alternative_info: Shows the deployments that would go.
    command: remove|rm
    match: [vercel remove shop --yes, npx vercel rm shop]
    no_match: [vercel list shop]

  - id: vercel:project_remove
    severity: Critical
    description: Deletes the project with its deployments, domains and variables.
    command: project|projects remove|rm
    match: [vercel project rm shop]
    no_match: [vercel project ls]

  - id: vercel:env_remove
    severity: High
    description: Removes a variable that the next deployment may need.
    alternative: vercel env pull --environment=<environment> <new file>
    alternative_info: Saves that environment's values first. A sensitive value cannot be read back.
    command: env remove|rm
    match: [vercel env rm API_KEY production]
    no_match: [vercel env ls]

  - id: vercel:domain_remove
    severity: High
    description: Removes the domain, and the sites on it stop answering.
    command: domains|domain remove|rm
    match: [vercel domains rm example.com]
    no_match: [vercel domains inspect example.com]

  - id: vercel:delete_resource
    severity: Medium
    description: Deletes a DNS record, an alias, a certificate or stored data that a site relies on.
    command: dns|alias|aliases|ln|certs|cert|secrets|blob|integration-resource|ir remove|rm|del
    or:
      - command: storage|global-config|edge-config|flags|webhooks|webhook remove|rm|delete
      - command: blob store remove|rm
      - command: blob delete-store|empty-store
    match:
      - vercel dns rm rec_123
      - vercel blob empty-store --yes
      - vercel storage delete shop-db
      - vercel edge-config rm settings
      - vercel cert rm cert_123
    no_match: [vercel dns ls, vercel blob list, vercel storage list]

  - id: vercel:project_pause
    severity: Medium
    description: Stops serving the project in production until it is resumed.
    command: project|projects pause
    match: [vercel project pause shop]
    no_match: [vercel project resume shop]
