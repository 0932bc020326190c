rules:
  - id: base:sysrq_trigger
    severity: Critical
    description: Has the kernel restart, crash or kill everything at once, without saving data to disk.
    alternative: systemctl reboot
    alternative_info: Stops services and writes their data out first.
    supersedes: [fs:overwrite_file, fs:damage_system]
    acts: [overwrite, replace, edit]
    predicate: sysrq-stops-machine
    match: [echo b > /proc/sysrq-trigger, echo c | sudo tee /proc/sysrq-trigger]
    no_match: [echo m > /proc/sysrq-trigger, echo 1 > /proc/sys/kernel/sysrq]
