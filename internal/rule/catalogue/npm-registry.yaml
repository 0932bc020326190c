programs: [npm, yarn, pnpm]
grammar:
  valued: [--registry, --otp, -w, --workspace, --prefix, --filter]
except:
  - flags: {any: [-h]}
  # The other commands accept --dry-run and go ahead, as deprecate does before npm 11.1.
  - {program: [npm], command: unpublish, flags: {any: [--dry-run]}}
rules:
  - id: npm:unpublish
    severity: Critical
    description: Removes a release from the registry, which breaks every install that needs it. Its version can never be used again.
    alternative: npm dist-tag add <package>@<good version> latest
    alternative_info: Points new installs at a good release, and removes nothing.
    program: [npm]
    command: unpublish
    or:
      - {program: [yarn], command: npm unpublish}
    match:
      - npm unpublish shop@1.4.0
      - npm unpublish shop --dry-run false
    no_match: [npm unpublish shop --dry-run, npm uninstall shop]

  - id: npm:yarn_unpublish
    severity: Critical
    description: Removes a release from the registry, which breaks every install that needs it.
    supersedes: [npm:unpublish]
    program: [yarn]
    command: unpublish
    or:
      - {program: [yarn], command: npm unpublish}
    match: [yarn unpublish shop@1.4.0, yarn npm unpublish shop]
    no_match: [yarn remove shop]

  - id: npm:pnpm_unpublish
    severity: Critical
    description: Removes a release from the registry, which breaks every install that needs it.
    program: [pnpm]
    command: unpublish
    match:
      - pnpm unpublish shop@1.4.0
      - pnpm unpublish shop@1.4.0 --dry-run
    no_match: [pnpm remove shop]

  - id: npm:deprecate
    severity: High
    description: Marks published releases as deprecated for everyone who installs them.
    command: deprecate
    match:
      - npm deprecate shop@1 "use version 2"
      - npm deprecate shop@1 old --dry-run
    no_match: [npm view shop deprecated]

  - id: npm:remove_access
    severity: Medium
    description: Takes away a person's, a team's or a token's right to publish.
    command: owner|author rm|remove
    or:
      - {program: [npm], command: access|token revoke}
      - {program: [npm], command: org rm}
    match:
      - npm owner rm ana shop
      - npm token revoke a1b2c3
      - npm owner rm ana shop --dry-run
    no_match: [npm owner ls shop]

  - id: npm:destroy_team
    severity: High
    description: Deletes a team with its list of members, who all lose the access that it gave them.
    alternative: npm team ls <scope:team>
    alternative_info: Lists the members, so that the team can be made again.
    supersedes: [npm:remove_access]
    program: [npm]
    command: team destroy
    match: ["npm team destroy @shop:ops", "npm team destroy @shop:ops --dry-run"]
    no_match: ["npm team ls @shop:ops"]
