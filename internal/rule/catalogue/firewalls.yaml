programs: [ufw, nft, firewall-cmd, pfctl, ipfw, ipset, csf]
except:
  # Its reset and disable rewrite the configuration even in a dry run.
  - {program: [ufw], flags: {any: [--dry-run]}, operands: {none: [reset|disable]}}
  - {program: [nft], flags: {any: [-c, --check]}}
  - {program: [pfctl, ipfw], flags: {any: [-n]}}
rules:
  - id: network:disable_firewall
    severity: Critical
    description: Switches the firewall off, which leaves every listening port open.
    alternative: ufw allow <port>
    alternative_info: Opens only the port that you need.
    program: [ufw]
    command: disable
    or:
      - {program: [pfctl], valued: [-f, -s, -t, -T, -a, -F], flags: {any: [-d]}}
      - {program: [ipfw], command: disable firewall}
      - {program: [csf], flags: {any: [-x, --disable]}}
    match: [ufw disable, pfctl -d]
    no_match: [ufw status, pfctl -s rules]

  - id: network:force_reset_firewall
    severity: Critical
    description: Throws away the firewall's rules.
    alternative: ufw delete <rule>
    alternative_info: Removes only that rule.
    program: [ufw]
    command: reset
    or:
      - {program: [firewall-cmd], flags: {any: [--reset-to-defaults]}}
      - {program: [pfctl], valued: [-F], flags: {any: ["-F=a*|r*|n*|T*"]}}
      - {program: [ipfw], command: flush}
    match: [ufw --force reset, pfctl -F all, ufw --dry-run reset]
    no_match: [ufw reload]

  - id: network:flush_nftables
    severity: Critical
    description: Deletes the firewall's rules, which opens the machine or, under a drop policy, locks you out.
    alternative: nft list ruleset > rules.bak
    alternative_info: Saves the rules first, for nft -f.
    program: [nft]
    command: flush ruleset|table|chain
    or:
      - {program: [nft], command: delete|destroy table}
      - {program: [nft], operands: {any: ["flush ruleset*|flush table *|delete table *"]}}
    match: [nft flush ruleset, nft delete table inet filter]
    no_match: [nft list ruleset, nft -c flush ruleset]

  - id: network:block_remote_access
    severity: High
    description: Blocks SSH or all traffic, which can lock you out of a remote machine.
    alternative: ufw prepend allow from <address> to any port 22
    alternative_info: Keeps a way in for you first.
    program: [ufw]
    command: deny|reject
    operands: {any: &ssh [22|22/tcp|ssh|OpenSSH], none: [from, out]}
    or:
      - {program: [ufw], command: insert * deny|reject, operands: {any: *ssh, none: [from, out]}}
      - {program: [ufw], command: prepend deny|reject, operands: {any: *ssh, none: [from, out]}}
      - {program: [ufw], command: delete allow|limit, operands: {any: *ssh, none: [from]}}
      - {program: [firewall-cmd], flags: {any: [--panic-on, --remove-service=ssh, --remove-port=22/tcp, --set-default-zone=drop|block]}}
    match: [ufw deny 22, firewall-cmd --panic-on, ufw insert 1 deny 22, ufw prepend reject ssh]
    no_match: [ufw allow ssh, ufw --dry-run deny 22, ufw deny 23, ufw insert 1 deny from 203.0.113.7 to any port 22]

  - id: network:flush_address_sets
    severity: Medium
    description: Empties or deletes address lists that firewall rules rely on.
    alternative: ipset save > sets.bak
    alternative_info: Saves them first, for ipset restore.
    program: [ipset]
    command: flush|destroy
    match: [ipset destroy]
    no_match: [ipset list]
