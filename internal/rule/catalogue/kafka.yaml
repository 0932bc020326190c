programs: [kafka-topics*, kafka-consumer-groups*, kafka-streams-groups*, kafka-delete-records*, kafka-streams-application-reset*,
  rpk, kcl]
except:
  - {program: [rpk, kcl], flags: {any: [-h]}}
rules:
  - id: database:kafka_delete_topic
    severity: High
    description: Deletes messages that consumers can never read again.
    program: [kafka-topics*]
    flags: {any: [--delete]}
    or:
      - program: [kafka-delete-records*]
        flags: {any: [--offset-json-file]}
      - program: [rpk, kcl]
        command: topic delete|trim-prefix|trim
    match:
      - kafka-topics.sh --bootstrap-server broker:9092 --delete --topic orders
      - rpk topic delete orders
      - rpk topic trim orders --offset end
    no_match:
      - kafka-topics.sh --bootstrap-server broker:9092 --list
      - rpk topic delete -h

  - id: database:kafka_reset_offsets
    severity: High
    description: Discards the positions of a consumer group, so messages are skipped or handled twice.
    alternative: kafka-consumer-groups --bootstrap-server <server> --describe --group <group>
    alternative_info: Prints the current offsets, so that they can be set again.
    program: [kafka-consumer-groups*, kafka-streams-groups*]
    flags: {any: [--delete, --delete-offsets, --execute]}
    or:
      - program: [kafka-streams-application-reset*]
        flags: {any: [--application-id], none: [--dry-run]}
      - program: [rpk, kcl]
        command: group|g delete|seek|offset-delete
    match:
      - kafka-consumer-groups.sh --group billing --reset-offsets --to-earliest --all-topics --execute
      - rpk group seek billing --to end
      - rpk g offset-delete billing --topic orders
      - kafka-streams-groups.sh --delete --group billing
    no_match:
      - kafka-consumer-groups.sh --group billing --reset-offsets --to-earliest --all-topics --dry-run
      - rpk group describe billing
      - kafka-streams-groups.sh --describe --group billing
