programs: [etcdctl]
grammar:
  valued: [--endpoints, --cacert, --cert, --key, --user, --password, -w, --write-out, --dial-timeout, --command-timeout]
except:
  - flags: {any: [-h]}
rules:
  - id: database:etcd_delete_range
    severity: High
    description: Deletes every key in a range.
    alternative: etcdctl snapshot save <file>
    alternative_info: Keeps a copy to restore from.
    command: del|rm
    flags: {any: [--prefix, --from-key, --recursive]}
    or:
      - command: del * *
    match:
      - etcdctl del a z
      - etcdctl del --prefix /registry
    no_match:
      - etcdctl get --prefix /registry
      - etcdctl del lock

  - id: database:etcd_remove_member
    severity: High
    description: Removes a member for good, which can leave the rest without a quorum.
    command: member remove
    match:
      - etcdctl member remove 8e9e05c52164694d
    no_match:
      - etcdctl member list
