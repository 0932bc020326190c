programs: [iptables, ip6tables, iptables-legacy, ip6tables-legacy, iptables-nft, ip6tables-nft, ebtables, arptables]
grammar: {valued: [-t, --table, -j, --jump, -m, -p, -s, -d, -i, -o, -A, --append, -I, --insert, -D, -N,
  --source, --src, --destination, --dst, --protocol, --in-interface, --out-interface]}
rules:
  - id: network:flush_iptables
    severity: Critical
    description: Deletes the firewall's rules, which opens the machine or, under a DROP policy, locks you out.
    alternative: iptables-save > rules.bak
    alternative_info: Saves the rules first, for iptables-restore. IPv6 has ip6tables-save.
    flags: {any: [-F, --flush]}
    match: [iptables -F, ip6tables --flush INPUT]
    no_match: [iptables -L -n -v]

  - id: network:flush_nat_rules
    severity: High
    description: Deletes the address translation rules, which cuts off containers and forwarded ports.
    alternative: iptables-save -t nat > nat.bak
    alternative_info: Saves the rules first, for iptables-restore. IPv6 has ip6tables-save.
    supersedes: [network:flush_iptables]
    flags: {all: [-F|--flush, -t|--table=nat]}
    match: [iptables -t nat -F]
    no_match: [iptables -t nat -L]

  - id: network:delete_custom_chains
    severity: High
    description: Deletes chains that you or other programs added to the firewall.
    alternative: iptables-save > rules.bak
    alternative_info: Saves the rules first, for iptables-restore. IPv6 has ip6tables-save.
    flags: {any: [-X, --delete-chain]}
    match: [iptables -X]
    no_match: [iptables -N LOGGING]

  - id: network:drop_all_traffic
    severity: High
    description: Drops traffic that no earlier rule accepts, which can include your own session.
    alternative: iptables-apply <rules file>
    alternative_info: Undoes the change unless you can still confirm it.
    flags: {any: [-P, --policy]}
    operands: {all: [INPUT|OUTPUT, DROP]}
    or:
      - flags:
          all: [-A|--append|-I|--insert=INPUT|OUTPUT, -j|--jump=DROP|REJECT]
          none: [-s, --source, --src, -d, --destination, --dst, -p, --protocol, -m, --match, -i, --in-interface, -o, --out-interface,
            -f, --fragment]
      - flags:
          all: [-A|--append|-I|--insert=INPUT, -j|--jump=DROP|REJECT, --dport|--destination-port=22|ssh]
          # These matches single out some clients. "-m tcp" and "-m comment" do not.
          none: [-s, --source, --src, "-m|--match=recent|*limit|set|iprange|mac|geoip|time|string", --state|--ctstate=INVALID]
    match:
      - iptables -P INPUT DROP
      - iptables -I INPUT -j DROP
      - iptables --append INPUT --jump DROP
      - iptables -A INPUT -p tcp -m tcp --dport 22 -j DROP
    no_match:
      - iptables -P INPUT ACCEPT
      - iptables -A INPUT -s 203.0.113.7 -j DROP
      - iptables -A INPUT --source=$ADDRESS -j DROP
      - iptables -A INPUT --in-interface eth1 -j DROP
      - iptables -A INPUT -p tcp --dport 22 -m recent --update --hitcount 4 -j DROP
      - iptables -A INPUT -p tcp --dport 22 -m conntrack --ctstate INVALID -j DROP
