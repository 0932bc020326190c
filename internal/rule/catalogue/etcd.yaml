programs: [etcdctl]
rules:
  - id: database:etcd_delete_range
    severity: High
    description: Deletes every key in a range.
    alternative: etcdctl snapshot save <file>
    alternative_info: Keeps a copy to restore from.
    command: del|rm
    flags: {any: [--prefix, --from-key, --recursive]}
    match:
      - etcdctl del --prefix /registry
    no_match:
      - etcdctl get --prefix /registry
      - etcdctl del lock
