programs: [glab, tea]
grammar:
  valued: [-R, --repo, -X, --method, -l, --login]
except:
  - flags: {any: [-h, --dry-run]}
rules:
  - id: vcs:forge_delete_repo
    severity: Critical
    description: Deletes the repository with its issues, merge requests and releases.
    command: repo|repos|project delete|rm
    or:
      - {program: [tea], command: organizations|organization|org delete|rm}
    match: [glab repo delete acme/shop, tea repos delete --name shop]
    no_match: [glab repo view acme/shop]

  - id: vcs:forge_delete_resource
    severity: Medium
    description: Deletes something that only the forge holds, such as a release, a variable, an issue or a pipeline's logs.
    command: release|releases|variable|var|issue|mr|ci|pipeline|schedule|label|labels|milestone|milestones delete|del|remove|rm
    or:
      - command: ssh-key|deploy-key|deploy-token|runner|securefile delete|del|remove|rm
      - command: token revoke
    match:
      - glab release delete v1.4
      - glab securefile rm 1
      - glab runner delete 6
      - glab token revoke deploy
    no_match: [glab alias delete co, tea logins delete work, glab runner list, glab token list]

  - id: vcs:forge_api_delete
    severity: High
    description: Deletes whatever the API path names.
    supersedes: [vcs:forge_delete_resource]
    command: api
    flags: {any: [-X|--method=delete]}
    match: [glab api -X DELETE projects/12, tea api --method DELETE repos/acme/shop]
    no_match: [glab api projects/12]
