programs: [crontab]
grammar: {valued: [-u]}
rules:
  - id: base:delete_all_cron_tasks
    severity: High
    description: Deletes the whole table of scheduled jobs, of which cron keeps no copy.
    alternative: crontab -l > <new file>
    alternative_info: Save the table first, with the same -u if any, or use crontab -e to remove one job.
    flags: {any: [-r]}
    match: [crontab -r, sudo crontab -u deploy -ir]
    no_match: [crontab -e, crontab -u root -l]

  - id: base:replace_cron_tasks
    severity: High
    description: Replaces the whole table of scheduled jobs instead of adding to it.
    alternative: (crontab -l; echo '<job>') | crontab -
    alternative_info: Keeps the jobs that are there.
    flags: {none: [-l, -e, -r, -T, -n, -V, -h]}
    except:
      # Cronie prints the active host. For BusyBox, the flag names the folder of the tables.
      - {flags: {any: [-c]}, operands: {none: ["*"]}}
    predicate: crontab-drops-jobs
    match: [crontab jobs.txt, crontab -c /etc/crontabs jobs.txt, "echo '@daily backup' | crontab -"]
    no_match: ["(crontab -l; echo '@daily backup') | crontab -", crontab -l | grep -v backup | crontab -, crontab -T jobs.txt]
