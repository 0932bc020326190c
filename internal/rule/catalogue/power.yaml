programs: [reboot, shutdown, halt, poweroff, init, telinit, kexec, systemctl, loginctl, launchctl, openrc-shutdown, ipmitool]
grammar: {valued: [-H, --host, -M, --machine]}
except:
  - {program: [reboot, halt, poweroff], flags: {any: [-w, --wtmp-only]}}
  - {program: [shutdown], flags: {any: [-c, -k, --show]}}
  - {program: [shutdown], operands: {any: ["/a|/?"], none: [/r|/s|/p|/g]}}
  - flags: {any: [--version]}
  # The other verbs accept these flags and go ahead.
  - {program: [systemctl], command: halt|poweroff|reboot|kexec, flags: {any: [--dry-run, --when=cancel|show]}}
  - {program: [systemctl], command: rescue|emergency, flags: {any: [--dry-run]}}
  - {program: [openrc-shutdown], flags: {any: [--dry-run]}}
rules:
  - id: base:reboot_machine
    severity: High
    description: Restarts the machine, which ends every program and session on it.
    alternative: who
    alternative_info: Shows who is logged in and would be cut off.
    supersedes: [base:shutdown_machine]
    program: [reboot]
    or:
      - {program: [shutdown, openrc-shutdown], flags: {any: [-r, --reboot]}}
      - {program: [systemctl, loginctl, launchctl], command: reboot|soft-reboot|kexec}
      - {program: [kexec], flags: {any: [-e, --exec, -f, --force]}}
      - {program: [ipmitool], command: "... power cycle|reset"}
    match:
      - sudo reboot
      - shutdown -r now
      - systemctl reboot
      - ipmitool power cycle
    no_match:
      - reboot --wtmp-only
      - last reboot
      - kexec -l /boot/vmlinuz
      - systemctl reboot --dry-run

  - id: base:shutdown_machine
    severity: High
    description: Shuts the machine down; a remote one stays off until someone starts it.
    alternative: who
    alternative_info: Shows who is logged in and would be cut off.
    program: [shutdown, openrc-shutdown]
    match: [shutdown -h now, sudo shutdown]
    no_match: [shutdown -c, shutdown -k now]

  - id: base:poweroff_machine
    severity: High
    description: Stops the machine at once; a remote one stays off until someone starts it.
    alternative: who
    alternative_info: Shows who is logged in and would be cut off.
    program: [poweroff, halt]
    or:
      - {program: [systemctl, loginctl], command: poweroff|halt}
      - {program: [ipmitool], command: "... power off|soft"}
    match:
      - poweroff
      - halt -p
      - systemctl poweroff
      - ipmitool -H bmc1 chassis power off
    no_match:
      - halt -w
      - systemctl poweroff --when=cancel
      - ipmitool chassis power status

  - id: base:init_shutdown_reboot
    severity: High
    description: Switches to a run level that stops the machine, restarts it or ends its services.
    alternative: who
    alternative_info: Shows who is logged in and would be cut off.
    program: [init, telinit]
    command: 0|1|6|s|S
    or:
      - {program: [systemctl], command: rescue|emergency}
      - {program: [systemctl], command: start|isolate, operands: {any: ["poweroff.target|reboot.target|halt.target|rescue.target|emergency.target"]}}
    match:
      - init 0
      - telinit 6
      - systemctl rescue
      - systemctl start reboot.target --dry-run
    no_match: [telinit q, systemctl start nginx]
