- id: ops:drain_queue
  from: ops
  test: queuectl\s+drain\s+(\S+)
  description: Drops every waiting job.
  severity: High
  challenge: Yes
  alternative: queuectl pause
  alternative_info: Keeps the jobs.
  filters:
    - type: PathExists
      value: 1
    - type: Contains
      value: --all
    - type: NotContains
      value: --dry-run
