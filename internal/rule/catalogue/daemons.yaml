programs: [nginx, apachectl, apache2ctl, apache2, httpd, caddy, postfix, ssh, sshd, mysql, mysqld, mariadb, postgresql, redis-server, docker, networking]
rules:
  - id: base:stop_daemon
    severity: High
    description: Takes down a server that others depend on, until someone starts it again.
    alternative: systemctl reload-or-restart <service>
    alternative_info: Applies a new configuration and leaves the service up.
    command: stop
    predicate: init-script
    ignores_help: true
    or:
      - {program: [nginx], command: stop|quit, flags: {any: [-s]}}
      - {program: [apachectl, apache2ctl, apache2, httpd, caddy, postfix], command: stop|graceful-stop}
    match: [nginx -s stop, /etc/init.d/mysql stop --help, /etc/init.d/mysql stop, apachectl -k stop, apache2 -k graceful-stop]
    no_match: [nginx -s reload, mysql stop, /etc/init.d/mysql status, apache2 -k graceful]
