programs: [userdel, deluser, rmuser, groupdel, delgroup, usermod, passwd, pw, homectl, samba-tool, ipa, ldapdelete, loginctl, smbpasswd,
  kadmin, kadmin.local, kdb5_util]
except:
  - flags: {any: [--version]}
  - program: [userdel, deluser, groupdel, delgroup, usermod, passwd, homectl, samba-tool, ipa, loginctl, smbpasswd]
    flags: {any: [-h]} # For ldapdelete it names the host.
rules:
  - id: base:delete_user
    severity: High
    description: Deletes an account or a group, with its access and, if asked, its home folder.
    alternative: usermod --lock --expiredate 1 <user>
    alternative_info: Blocks logins, and keeps the account and its files.
    program: [userdel, deluser, rmuser, groupdel, delgroup]
    operands: {any: ["*"]}
    or:
      - {program: [pw], command: userdel|groupdel}
      - {program: [ldapdelete], valued: [-D, -f, -H, -h, -U, -w, -y], flags: {none: [-n]}}
      - {program: [homectl], command: remove}
      - {program: [samba-tool], command: user|group delete}
      - {program: [ipa], command: user-del|group-del, flags: {none: [--preserve]}}
      - {program: [smbpasswd], flags: {any: [-x]}}
      - {program: [kadmin, kadmin.local], command: delprinc|delete_principal}
      - {program: [kadmin, kadmin.local], flags: {any: [-q=delprinc *|delete_principal *]}}
      - {program: [kdb5_util], command: destroy}
    except:
      # With two names, it only takes the user out of the group.
      - {program: [deluser, delgroup], valued: [--backup-to, --conf], command: "* *"}
    match:
      - userdel -r alice
      - deluser --remove-home alice
      - groupdel staff
      - smbpasswd -x ada
      - kadmin.local delprinc ada
      - kadmin.local -q "delprinc ada"
      - ldapdelete -x -h ldap1 -Dcn=admin uid=ada,dc=shop
      - ldapdelete -Uadmin uid=ada,dc=shop
    no_match:
      - deluser alice audio
      - userdel -h
      - smbpasswd -a ada
      - kadmin.local -q "getprinc ada"
      - ldapdelete -n uid=ada,dc=shop

  - id: base:remove_password
    severity: High
    description: Removes the account's password, so that anyone may be able to log in as it.
    alternative: passwd --lock <user>
    alternative_info: Blocks logins by password instead.
    program: [passwd]
    flags: {any: [-d, --delete], none: [-l, --lock]}
    match: [passwd -d alice]
    no_match: [passwd -l alice]

  - id: base:replace_user_groups
    severity: High
    description: Takes the user out of every group that is not listed, which can include sudo.
    alternative: usermod -aG <group> <user>
    alternative_info: Adds the group, and keeps the others.
    program: [usermod]
    valued: [-G, -g, -c, -d, -s, -l, -p]
    flags: {any: [-G, --groups], none: [-a, --append, -r, --remove]}
    match: [usermod -G docker alice]
    no_match: [usermod -aG docker alice]

  - id: base:end_user_sessions
    severity: Medium
    description: Ends every program of the user or the session, with whatever they have not saved.
    alternative: loginctl user-status <user>
    alternative_info: Shows what is running there.
    program: [loginctl]
    command: terminate-user|kill-user|terminate-session|kill-session|terminate-seat
    match: [loginctl terminate-user alice]
    no_match: [loginctl list-sessions]
