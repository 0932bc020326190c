programs: [iptables-restore, ip6tables-restore, iptables-legacy-restore, iptables-nft-restore]
rules:
  - id: network:replace_firewall_rules
    severity: Medium
    description: Replaces the firewall's rules, including those that Docker and other programs added, and can lock you out.
    alternative: iptables-apply <rules file>
    alternative_info: Undoes the change unless you can still confirm it.
    valued: [-T, --table]
    flags: {none: [-n, --noflush, -t, --test, -h, -V, --version]}
    match: [iptables-restore < rules.v4, ip6tables-restore /etc/iptables/rules.v6]
    no_match: [iptables-restore --test rules.v4, iptables-restore --noflush < extra.v4]
