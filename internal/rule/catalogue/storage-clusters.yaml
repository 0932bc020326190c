programs: [ceph, rbd, rados, ceph-volume, cephadm, radosgw-admin, gluster, drbdadm]
grammar: {valued: [-p, --pool, -c, --conf, --cluster, --id, -n, --name]}
rules:
  - id: fs:delete_cluster_storage
    severity: Critical
    description: Deletes a pool, a volume, an image or a disk of the storage cluster, with its data.
    program: [ceph]
    command: osd pool delete|rm
    or:
      - {program: [ceph], command: osd purge|destroy|lost|rm}
      - {program: [ceph], command: fs rm|reset}
      - {program: [ceph], command: fs volume|subvolume|subvolumegroup rm}
      - {program: [ceph, ceph-volume], command: ... zap}
      - {program: [cephadm], command: rm-cluster|zap-osds}
      - {program: [rbd], command: rm|remove}
      - {program: [rbd], command: snap|trash rm|remove|purge|rollback|revert}
      - {program: [rbd], command: resize, flags: {any: [--allow-shrink]}}
      - {program: [rados], command: rm|rmpool|purge|truncate}
      - {program: [radosgw-admin], command: bucket|user|object rm}
      - {program: [gluster], command: volume|snapshot delete}
      - {program: [gluster], command: volume remove-brick, operands: {any: [force]}}
      - {program: [drbdadm], command: wipe-md|invalidate|invalidate-remote}
    match: [ceph osd pool delete data data --yes-i-really-really-mean-it, rbd rm vms/web, gluster volume delete shared]
    no_match: [ceph osd pool ls, rbd trash mv vms/web]

  - id: fs:stop_cluster_storage
    severity: High
    description: Takes shared storage away from every client.
    program: [gluster]
    command: volume stop
    or:
      - {program: [ceph], command: osd pause}
      - {program: [ceph], command: fs fail}
    match: [gluster volume stop shared]
    no_match: [gluster volume status]
