programs: [gh, hub]
grammar:
  valued: [-R, --repo, --hostname, -X, --method, -H, --header, -f, --raw-field, -F, --field, -q, --jq]
except:
  - {program: [gh], flags: {any: [-h]}}
rules:
  - id: github:repo_delete
    severity: Critical
    description: Deletes the repository with its issues, pull requests, releases and wiki.
    alternative: gh repo archive <repository> --yes
    alternative_info: Makes it read-only, and can be undone.
    program: [gh]
    command: repo delete
    or:
      - {program: [hub], command: delete}
    match: [gh repo delete acme/shop --yes, hub delete acme/shop]
    no_match: [gh repo view acme/delete]

  - id: github:repo_change_visibility
    severity: High
    description: Publishes private code, or erases a public repository's stars and watchers.
    command: repo edit
    flags: {any: [--visibility=*]}
    match: [gh repo edit --visibility public, gh repo edit -h shop.example --visibility public]
    no_match: [gh repo edit --description "A shop", gh repo list --visibility public]

  - id: github:repo_force_sync
    severity: High
    description: Resets the branch to its source, and drops the commits that only it has.
    alternative: gh repo sync <repository>
    alternative_info: Only fast-forwards.
    command: repo sync
    flags: {any: [--force]}
    match: [gh repo sync ana/shop --force]
    no_match: [gh repo sync ana/shop]

  - id: github:release_delete
    severity: High
    description: Deletes a release or its files, and their download links stop working.
    alternative: gh release edit <tag> --draft
    alternative_info: Hides the release and keeps its files.
    command: release delete|delete-asset
    match: [gh release delete v1.4 --cleanup-tag]
    no_match: [gh release list]

  - id: github:secret_delete
    severity: High
    description: Deletes a secret that workflows may need, and whose value cannot be read back.
    command: secret delete|remove
    match: [gh secret delete DEPLOY_KEY]
    no_match: [gh secret list]

  - id: github:variable_delete
    severity: High
    description: Deletes a variable that workflows may need.
    alternative: gh variable get <name>
    alternative_info: Prints the value, to save first. Give it the same --env, --org or --repo.
    command: variable delete|remove
    match: [gh variable delete REGION]
    no_match: [gh variable list]

  - id: github:delete_resource
    severity: Medium
    description: Deletes something that only GitHub holds, such as an issue, a gist, a project, a key or a codespace's unpushed work.
    command: issue|gist|project|codespace|cs|run|label|ssh-key|gpg-key delete
    or:
      - command: project item-delete|field-delete
      - command: repo deploy-key delete
    match: [gh issue delete 12, gh codespace delete --all]
    no_match: [gh cache delete --all, gh alias delete co, gh issue create --title delete]

  - id: github:api_delete
    severity: High
    description: Deletes whatever the API path names.
    command: api
    flags: {any: [-X|--method=delete]}
    except:
      - command: api
        operands:
          any: ["*/actions/caches*", "*/reactions/*", "*user/starred/*", "*user/following/*", "*/issues/*/labels*",
            "*/subscription", "*/requested_reviewers", "*/assignees"]
    match: [gh api -X DELETE repos/acme/shop/git/refs/heads/main]
    no_match: [gh api repos/acme/shop, gh api --method DELETE repos/acme/shop/issues/1/labels/bug]

  - id: github:repo_archive
    group: github-strict
    severity: High
    description: Makes the repository read-only until it is unarchived.
    command: repo archive
    match: [gh repo archive acme/shop]
    no_match: [gh repo unarchive acme/shop]

  - id: github:repo_rename
    group: github-strict
    severity: High
    description: Renames the repository. GitHub redirects most old links, but not those to its Pages site or its actions.
    command: repo rename
    match: [gh repo rename store]
    no_match: [gh repo view]
