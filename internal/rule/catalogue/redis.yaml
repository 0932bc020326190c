language: redis
rules:
  - id: redis:flushall
    severity: Critical
    description: Deletes every key in every database of the server.
    alternative: redis-cli -h <host> --rdb <new file>
    alternative_info: Keeps a copy to restore from.
    probe: redis-flushall
    command: flushall
    except:
      - program: [""]
    match:
      - redis-cli -h cache.example.com FLUSHALL
      - echo flushall | valkey-cli
      - redis-cli EVAL 'return redis.call("flushall")' 0
    no_match:
      - redis-cli GET flushall
      - FLUSHALL

  - id: redis:flushdb
    severity: High
    description: Deletes every key in the selected database.
    alternative: redis-cli -h <host> --rdb <new file>
    alternative_info: Keeps a copy to restore from.
    probe: redis-flushdb
    command: flushdb
    except:
      - program: [""]
    match:
      - redis-cli -n 2 flushdb async
    no_match:
      - redis-cli -n 2 dbsize

  - id: redis:shutdown
    severity: High
    description: Stops the server, and loses whatever it has not saved.
    command: shutdown
    or:
      - command: debug segfault
    except:
      - program: [""]
      - command: shutdown abort
    match:
      - redis-cli shutdown nosave
    no_match:
      - redis-cli shutdown abort

  - id: redis:interactive_flushall
    severity: Critical
    description: Deletes every key in every database of the server.
    alternative: redis-cli -h <host> --rdb <new file>
    alternative_info: Keeps a copy to restore from. FLUSHALL empties the server's own snapshot too.
    program: [""]
    command: flushall
    match:
      - FLUSHALL
    no_match:
      - echo FLUSHALL

  - id: redis:interactive_flushdb
    severity: High
    description: Deletes every key in the selected database.
    program: [""]
    command: flushdb
    match:
      - flushdb
    no_match:
      - echo flushdb

  - id: redis:interactive_shutdown
    severity: Critical
    description: Stops the server, and loses whatever it has not saved.
    program: [""]
    command: shutdown
    match:
      - SHUTDOWN NOSAVE
    no_match:
      - shutdown -h now

  - id: redis:delete_matching_keys
    severity: High
    description: Deletes every key that a search finds.
    alternative: redis-cli --scan --pattern <pattern>
    alternative_info: Lists the keys, and deletes nothing.
    command: del|unlink
    operands: {any: [<many>]}
    match:
      - redis-cli keys '*' | xargs redis-cli del
      - redis-cli del $(redis-cli --scan --pattern 'user:*')
    no_match:
      - redis-cli del session:42

  - id: redis:become_replica
    severity: High
    description: Discards the server's data in favour of another server's.
    command: replicaof|slaveof *
    except:
      - command: "* no one"
    match:
      - redis-cli replicaof 10.0.0.5 6379
    no_match:
      - redis-cli replicaof no one

  - id: redis:cluster_reset
    severity: High
    description: Makes the node forget its cluster and its slots.
    command: cluster reset|flushslots
    match:
      - redis-cli cluster reset hard
    no_match:
      - redis-cli cluster info
