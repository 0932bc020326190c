programs: [vault, bao, consul, nomad]
grammar:
  valued: [-address, -namespace, -mount, -token, -format, -http-addr, -region]
  single_dash: true
except:
  - flags: {any: [-h, -output-curl-string, -output-policy]}
rules:
  - id: secrets:vault_destroy
    severity: High
    description: "Erases secrets for good: versions of one, or all that an engine holds."
    alternative: vault kv get -version=<number> <path>
    alternative_info: Prints that version of the secret, to save first.
    program: [vault, bao]
    command: kv destroy
    or:
      - {program: [vault, bao], command: kv metadata delete}
      - {program: [vault, bao], command: secrets disable}
      - {program: [vault, bao], command: namespace delete}
    match: [vault kv destroy -versions=2 secret/db, vault secrets disable kv/]
    no_match: [vault kv get secret/destroy]

  - id: secrets:vault_delete
    severity: Medium
    description: Deletes a secret, a policy or a token that something may depend on.
    program: [vault, bao]
    command: delete
    or:
      - {program: [vault, bao], command: kv|policy delete}
      - {program: [vault, bao], command: token revoke, flags: {none: [-self]}}
    match: [vault kv delete secret/db]
    no_match: [vault kv undelete -versions=2 secret/db]

  - id: secrets:vault_lock_out
    severity: High
    description: Cuts clients off, by sealing Vault or by revoking their leases or their way to sign in.
    program: [vault, bao]
    command: operator seal
    or:
      - {program: [vault, bao], command: seal}
      - {program: [vault, bao], command: auth disable}
      - {program: [vault, bao], command: lease revoke, flags: {any: [-prefix]}}
    match: [vault operator seal, vault lease revoke -prefix database/]
    no_match: [vault operator unseal]

  - id: cloud:cluster_delete_data
    severity: High
    description: Deletes or replaces data that the cluster holds, such as keys, variables, policies or volumes.
    program: [consul, nomad]
    command: kv|config|intention|namespace|partition|peering|volume|var|quota delete|purge
    or:
      - {program: [consul, nomad], command: acl * delete}
      - {program: [consul, nomad], command: ... snapshot restore}
      - {program: [vault, bao], command: operator raft snapshot restore}
      - command: operator raft remove-peer
      - {program: [nomad], command: node|volume pool|snapshot delete}
      - {program: [nomad], command: operator root keyring remove}
    match:
      - consul kv delete -recurse shop/
      - nomad var purge shop/db
      - vault operator raft snapshot restore backup.snap
      - vault operator raft remove-peer node2
      - nomad volume snapshot delete ebs snap-1
      - nomad operator root keyring remove 1a2b
    no_match:
      - consul kv get delete
      - consul snapshot save backup.snap
      - vault operator raft snapshot save backup.snap
      - nomad node pool list

  - id: cloud:cluster_stop
    severity: Medium
    description: Stops a job, or takes a node or a service out of the cluster.
    program: [nomad]
    command: stop
    or:
      - {program: [nomad], command: job stop}
      - {program: [nomad], command: job scale ... 0}
      - {program: [nomad], command: server force-leave}
      - {program: [nomad], command: node drain, flags: {any: [-enable]}}
      - {program: [consul], command: leave|force-leave}
      - {program: [consul], command: services deregister}
    match: [nomad job stop -purge web, consul leave, nomad job scale web api 0, nomad server force-leave node2]
    no_match: [nomad job status web, nomad job scale web api 3]
