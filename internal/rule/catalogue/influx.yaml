programs: [influx, influxdb3]
except:
  - flags: {any: [-h]}
rules:
  - id: database:influx_delete
    severity: High
    description: Deletes or replaces stored points, or the bucket, table or organization that holds them.
    alternative: influx backup <directory>
    alternative_info: Keeps a copy to restore from, in InfluxDB 2. For version 3, copy the object store.
    command: delete
    or:
      - command: bucket|org delete
      - {command: restore, flags: {any: [--full]}}
    match:
      - influx bucket delete --name metrics
      - influx delete --bucket metrics --start 1970-01-01T00:00:00Z --stop 2030-01-01T00:00:00Z
      - influxdb3 delete database metrics
      - influx restore --full backups/monday
    no_match:
      - influx bucket list
      - influx restore --bucket metrics --new-bucket copy backups/monday
