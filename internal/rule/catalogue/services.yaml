programs: [systemctl, service, rc-service, invoke-rc.d, sv, launchctl, supervisorctl, pm2, start-stop-daemon, initctl, rcctl, svcadm,
  dinitctl, herd, monit, s6-svc, update-rc.d, rc-update, chkconfig, gitlab-ctl]
grammar:
  valued: [-H, --host, -M, --machine, -t, --type, -p, --property, -s, --signal, -c]
except:
  # systemctl accepts --dry-run with any verb, and honours it for none of these.
  - {program: [rc-service], flags: {any: [--dry-run]}}
  - {program: [systemctl], command: kill, flags: &reload {any: ["-s|--signal=*HUP|*USR1|*USR2"]}}
  - {program: [start-stop-daemon], flags: *reload}
  - {program: [systemctl], command: stop|kill|isolate|disable|mask, flags: {any: [--user], none: [--system]}}
rules:
  - id: systemd:stop_service
    group: base
    severity: Medium
    description: Takes a system service down until someone starts it again.
    alternative: systemctl restart <service>
    alternative_info: Brings it back by itself.
    fallback: true
    program: [systemctl]
    command: stop|kill|isolate
    or:
      - {program: [service, rc-service, invoke-rc.d], command: "* stop"}
      - {program: [sv], command: down|stop|force-stop|kill|shutdown|force-shutdown|exit}
      - {program: [supervisorctl], command: stop}
      - {program: [launchctl], command: bootout|unload, operands: {any: ["system/*|/Library/*|/System/*"]}}
      - {program: [pm2], command: delete|del}
      - {program: [start-stop-daemon], flags: {any: [-K, --stop], none: [--test]}}
      - {program: [initctl, rcctl, dinitctl, herd, monit, gitlab-ctl], command: stop|kill}
      - {program: [svcadm], command: disable}
      - {program: [s6-svc], flags: {any: [-d, -D]}}
    match:
      - systemctl stop billing
      - service billing stop
      - pm2 delete api
      - start-stop-daemon --stop --pidfile /run/shop.pid
      - rcctl stop smtpd
      - sv shutdown billing
    no_match:
      - systemctl restart billing
      - systemctl --user stop syncthing
      - start-stop-daemon --stop --signal HUP --name shop
      - monit summary
      - sv status billing

  - id: systemd:stop_critical_service
    group: base
    severity: High
    description: Takes down remote logins, a database or a server that others depend on.
    alternative: systemctl reload-or-restart <service>
    alternative_info: Applies a new configuration and leaves the service up.
    supersedes: [systemd:disable_service]
    program: [systemctl]
    command: stop|kill|mask|disable
    operands:
      any: &critical
        - "ssh|ssh.*|sshd|sshd.*|dbus|dbus.*|docker|docker.*|containerd*|kubelet*|k3s*|etcd*|libvirtd*"
        - "nginx*|apache2*|httpd*|haproxy*|caddy*"
        - "postgres*|mysql*|mariadb*|mongod*|redis*|elasticsearch*|rabbitmq*"
    or:
      - {program: [service, rc-service, invoke-rc.d], operands: {any: *critical, all: [stop]}}
    match:
      - systemctl stop sshd
      - systemctl disable --now postgresql
      - service nginx stop
      - systemctl stop postgresql --dry-run
      - service nginx stop --dry-run
      - systemctl stop nginx --signal HUP
      - systemctl --user --system stop sshd
    no_match:
      - systemctl reload nginx
      - service nginx status
      - systemctl kill -s HUP nginx

  - id: systemd:disable_service
    group: base
    severity: Medium
    description: Keeps a service from starting, so it is missing after the next boot.
    alternative: systemctl list-dependencies --reverse <service>
    alternative_info: Shows what needs it.
    program: [systemctl]
    command: disable|mask
    or:
      - {program: [update-rc.d, chkconfig], command: "* disable|remove|off"}
      - {program: [rc-update, rcctl], command: del|delete|disable}
    match:
      - systemctl disable billing
      - systemctl mask billing
      - rc-update del chronyd default
      - update-rc.d cron disable
    no_match:
      - systemctl unmask billing
      - systemctl is-enabled billing
      - chkconfig --list

  - id: systemd:delete_service_state
    group: base
    severity: High
    description: Deletes the data that a service has stored, or every local change to its unit.
    alternative: systemctl cat <service>
    alternative_info: Shows the unit's overrides and its state folder.
    program: [systemctl]
    command: revert
    or:
      - {program: [systemctl], command: clean, flags: {any: ["--what=*all*|*state*|*configuration*|*logs*"]}}
    match:
      - systemctl clean --what=state grafana
      - systemctl revert nginx
      - systemctl --user clean --what=state syncthing
    no_match: [systemctl clean grafana]

  - id: base:stop_all_services
    severity: High
    description: Takes down every program that the process manager runs.
    alternative: pm2 stop <name>
    alternative_info: Stops only the one that you name.
    program: [pm2, supervisorctl]
    command: stop|delete|del all
    or:
      - {program: [pm2], command: kill}
      - {program: [supervisorctl], command: shutdown}
      - {program: [launchctl], command: bootout system}
    match: [pm2 delete all, supervisorctl shutdown]
    no_match: [pm2 restart all, pm2 stop api]

  - id: network:stop_networking
    severity: High
    description: Takes the network down, and any remote session with it.
    alternative: ip route get <your address>
    alternative_info: Shows the interface that your session depends on.
    supersedes: [systemd:disable_service]
    program: [systemctl]
    command: stop|kill|mask|disable
    operands: {any: &networking ["networking|networking.service|network|network.service|systemd-networkd|systemd-networkd.*"]}
    or:
      - {program: [service, rc-service, invoke-rc.d], operands: {any: *networking, all: [stop]}}
    match: [systemctl stop networking, service network stop]
    no_match: [systemctl status networking]

  - id: network:stop_network_manager
    severity: High
    description: Stops NetworkManager, which can drop the connections that it runs.
    alternative: nmcli general reload
    alternative_info: Applies a new configuration and leaves the connections up.
    supersedes: [systemd:disable_service]
    program: [systemctl]
    command: stop|kill|mask|disable
    operands: {any: &manager ["NetworkManager|NetworkManager.service|network-manager|network-manager.service"]}
    or:
      - {program: [service, rc-service, invoke-rc.d], operands: {any: *manager, all: [stop]}}
    match: [systemctl stop NetworkManager]
    no_match: [systemctl restart NetworkManager]

  - id: network:stop_firewall_service
    severity: High
    description: Stops the firewall, which leaves every listening port open.
    alternative: firewall-cmd --add-port=<port>/tcp
    alternative_info: Opens only the port that you need.
    supersedes: [systemd:disable_service]
    program: [systemctl]
    command: stop|kill|mask|disable
    operands: {any: &firewalls ["firewalld*|ufw*|nftables*|iptables*|ip6tables*"]}
    or:
      - {program: [service, rc-service, invoke-rc.d], operands: {any: *firewalls, all: [stop]}}
    match: [systemctl stop firewalld]
    no_match: [systemctl reload firewalld]
