programs: [ip, ifconfig, ifdown, route, nmcli, networkctl, brctl, ovs-vsctl]
grammar: {single_dash: true, valued: [-n, -netns, -f, -family]}
rules:
  - id: network:bring_down_interface
    severity: High
    description: Takes a network interface down, and any remote session over it.
    alternative: ip route get <your address>
    alternative_info: Shows which interface your session uses.
    program: [ifconfig]
    operands: {any: [down|destroy]}
    or:
      - {program: [ifdown], flags: {none: [-n, --no-act, -V, --version, -h]}}
      - {program: [networkctl], command: down|delete}
      - {program: [nmcli], command: n|net|networking off}
      - {program: [nmcli], command: d|dev|device disconnect|down}
      - {program: [nmcli], command: c|con|conn|connection down}
      - {program: [brctl, ovs-vsctl], command: delbr|del-br|emer-reset}
    match:
      - ifconfig eth0 down
      - ifdown eth0
      - nmcli networking off
      - nmcli con down uplink
      - ovs-vsctl del-br br0
    no_match:
      - ifconfig eth0 up
      - nmcli device status
      - nmcli con up uplink

  - id: network:bring_down_interface_ip
    severity: High
    description: Takes a network interface or its addresses away, and any remote session over it.
    alternative: ip route get <your address>
    alternative_info: Shows which interface your session uses.
    program: [ip]
    command: l|li|link s|set
    operands: {any: [down]}
    or:
      - {program: [ip], command: l|li|link d|del|delete}
      - {program: [ip], command: a|ad|addr|address f|flush}
    match: [ip link set eth0 down, ip addr flush dev eth0]
    no_match: [ip link set eth0 up, ip link show]

  - id: network:delete_default_route
    severity: High
    description: Deletes the default route, which cuts the machine off from other networks.
    alternative: ip route replace default via <gateway>
    alternative_info: Swaps the route in one step.
    program: [ip]
    command: r|ro|route d|del|delete default|0.0.0.0/0|0/0|::/0
    or:
      - {program: [route], operands: {all: [del|delete, default|0.0.0.0|0.0.0.0/0]}}
    match: [ip route del default, route del default gw 192.0.2.1]
    no_match: [ip route del 10.8.0.0/24, ip route show default]

  - id: network:flush_routes
    severity: Critical
    description: Empties the routing table, which cuts the machine off at once.
    alternative: ip route save table all > routes.bak
    alternative_info: Saves the routes first, for ip route restore. IPv6 needs -6, and rules need ip rule save.
    program: [ip]
    command: r|ro|route|rule f|flush
    operands: {none: [cache]}
    or:
      - {program: [route], command: flush}
      - {program: [route], flags: {any: [-n=flush]}}
    match: [ip route flush table main, route -n flush]
    no_match: [ip route flush cache, ip neigh flush all]

  - id: network:delete_connection
    severity: Medium
    description: Deletes a network profile with its saved secrets, and drops the connection.
    alternative: nmcli connection modify <name> connection.autoconnect no
    alternative_info: Keeps the profile, and stops using it.
    program: [nmcli]
    command: c|con|conn|connection del|delete
    match: [nmcli connection delete office]
    no_match: [nmcli connection show]
