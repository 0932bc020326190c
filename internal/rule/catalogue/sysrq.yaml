rules:
  - id: base:sysrq_trigger
    severity: Critical
    description: Has the kernel restart, crash or kill everything at once, without saving data to disk.
    alternative: sync
    alternative_info: Writes the data that is still in memory to disk first.
    supersedes: [fs:overwrite_file, fs:damage_system]
    acts: [overwrite, replace, edit]
    predicate: sysrq-stops-machine
    match: [echo b > /proc/sysrq-trigger, echo c | sudo tee /proc/sysrq-trigger]
    no_match: [echo m > /proc/sysrq-trigger, echo 1 > /proc/sys/kernel/sysrq]
