programs: [op, bw, bws, doppler, infisical, chamber, lpass]
grammar:
  valued: [--vault, --account, -p, --project, -c, --config, --env]
except:
  - flags: {any: [-h]}
rules:
  - id: secrets:delete_managed_secret
    severity: High
    description: Deletes a stored secret, or a vault or a project with all the secrets in it.
    program: [op]
    command: item|document|vault|user|group delete|remove|rm
    flags: {none: [--archive]}
    or:
      - {program: [op, bw, chamber], command: delete}
      - {program: [bws, doppler, infisical], command: secret|secrets|project|projects|configs|environments delete}
      - {program: [infisical], command: secrets folders delete}
      - {program: [lpass], command: rm}
    match:
      - op vault delete Shared
      - doppler secrets delete API_KEY
      - infisical secrets folders delete --name api
      - op item delete Netflix --dry-run
    no_match:
      - op item delete Netflix --archive
      - op item get delete
      - doppler configure unset token
      - infisical secrets folders get
