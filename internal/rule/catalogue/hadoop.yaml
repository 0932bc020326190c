programs: [hdfs, hadoop]
grammar:
  single_dash: true
rules:
  - id: fs:hdfs_remove
    severity: High
    description: Deletes files from the cluster, for good unless its trash is on and used.
    command: dfs|fs
    flags: {any: [-rm, -rmr, -expunge]}
    match: [hdfs dfs -rm -r -skipTrash /warehouse]
    no_match: [hdfs dfs -ls /warehouse]

  - id: fs:hdfs_format
    severity: Critical
    description: Erases the file system's metadata, and with it every file in the cluster.
    command: namenode
    flags: {any: [-format]}
    match: [hdfs namenode -format]
    no_match: [hdfs namenode -checkpoint]
