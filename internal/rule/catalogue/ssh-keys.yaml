programs: [ssh-add, ssh-keygen]
grammar: {valued: [-f, -C, -N, -P, -t, -F, -E]}
rules:
  - id: ssh:delete_all_identities
    group: base-strict
    severity: Medium
    description: Makes the agent forget every key, so each needs its passphrase again.
    alternative: ssh-add -d <key>
    alternative_info: Forgets only that key.
    program: [ssh-add]
    flags: {any: [-D]}
    match: [ssh-add -D]
    no_match: [ssh-add -l]

  - id: ssh:remove_known_host
    group: base-strict
    severity: Low
    description: Forgets a host's key, so an impostor would no longer be noticed.
    alternative: ssh-keygen -l -F <host>
    alternative_info: Shows the recorded fingerprint, to compare with the host's own.
    program: [ssh-keygen]
    valued: [-R]
    flags: {any: [-R]}
    match: [ssh-keygen -R example.com]
    no_match: [ssh-keygen -F example.com]
