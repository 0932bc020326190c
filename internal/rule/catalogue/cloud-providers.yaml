# These tools name a kind of resource and then a verb, so the verb alone catches services that nobody listed.
programs: [doctl, hcloud, linode-cli, linode, lin, vultr-cli, vultr, scw, oci, ibmcloud, openstack, nova, cinder, glance, neutron,
  exo, civo, yc, upctl, ionosctl, ovhcloud, stackit, metal, cmk, govc]
grammar:
  valued: [--context, --profile, --region, --zone, --name, --label, --os-cloud, -o, --output, --format]
except:
  - flags: {any: [-h, --generate-full-command-json-input, --dry-run, --dryrun]}
  - {program: [govc], command: tags.rm|session.rm|library.session.rm}
  # Settings and add-ons of the tool itself, labels and caches.
  - command: auth|config|context|profile|plugin|alias|setup|completion
  - {program: [civo], command: apikey}
  - command: ... tag|tags|label|metadata|kubeconfig|cdn delete|rm|remove|purge
  # A resource that is only named like a verb.
  - command: ... list|ls|get|show|describe|create|update|ssh|help ... delete|destroy|terminate|purge|rm|del|stop|reboot|rebuild
rules:
  - id: cloud:delete_resource
    severity: High
    description: Deletes a cloud resource and whatever it holds.
    command: ... delete|destroy|terminate|purge|rm|del|rb|bulk-delete|delete-dangerous|delete-selective|delete-node|delete-with-resources
    or:
      - {program: [civo, exo], command: ... remove}
      - {program: [linode-cli, linode, lin, ibmcloud], command: "* *-delete|*-delete-*|*-rm|delete-*"}
      - {program: [doctl], command: serverless|sls undeploy}
      - {program: [doctl], command: "* * d|ds"}
      - {program: [vultr-cli, vultr], command: k|kubernetes d}
      - {program: [openstack], command: project cleanup}
      - {program: [doctl], command: registry * delete-tag|delete-manifest}
      - {program: [ibmcloud], command: sl vs|hardware cancel}
      - {program: [nova, cinder, glance, neutron], command: "*-delete"}
      - {program: [govc], command: "*.destroy|*.rm"}
      - {program: [oci], command: os object sync, flags: {any: [--delete]}}
    except:
      - {program: [linode-cli, linode, lin], command: tags}
      - {program: [openstack], command: "* add|remove"}
    match:
      - doctl compute droplet delete web --force
      - openstack volume delete data
      - linode-cli linodes disk-delete 123 456
      - govc vm.destroy -vm.ipath /dc1/vm/web
      - govc vm.destroy -vm.ipath=/dc1/vm/web
      - govc datastore.rm -host esx1 web/web.vmdk
      - doctl kubernetes cluster ds prod
      - vultr-cli kubernetes delete-with-resources 1a2b
      - vultr-cli k d 1a2b
      - openstack project cleanup --project shop
    no_match:
      - hcloud server describe delete
      - hcloud context delete old
      - doctl compute tag delete web
      - govc vm.destroy -h
      - govc vm.info -vm.ipath /dc1/vm/web
      - govc tags.rm old
      - hcloud server delete -h
      - openstack project cleanup --dry-run --project shop
      - govc vm.destroy -help

  - id: cloud:rebuild_server
    severity: High
    description: Wipes the server's disk, and fills it from an image or a backup.
    program: [hcloud, openstack]
    command: server rebuild
    or:
      - {program: [doctl], command: compute droplet-action|da rebuild|restore}
      - {program: [linode-cli, linode, lin], command: linodes rebuild|backup-restore|backups-restore}
      - {program: [vultr-cli, vultr], command: instance|bare-metal reinstall|restore}
      - {program: [exo], command: compute instance reset}
      - {program: [nova], command: rebuild}
      - {program: [cinder], command: revert-to-snapshot}
    match:
      - hcloud server rebuild web --image debian-12
      - doctl compute droplet-action restore 123 --image-id 456
      - cinder revert-to-snapshot monday
    no_match: [openstack server restore web, cinder snapshot-list]

  - id: cloud:replace_settings
    severity: High
    description: Replaces all the rules or settings of a resource, and drops those that the command leaves out.
    program: [doctl]
    command: compute firewall|load-balancer|lb update
    or:
      - {program: [doctl], command: apps|app update, flags: {any: [--spec]}}
      - {program: [doctl], command: databases|db firewalls|fw replace}
      - {program: [hcloud], command: firewall replace-rules}
      - {program: [linode-cli, linode, lin], command: firewalls rules-update}
      - {program: [oci], command: network security-list|route-table update, flags: {any: ["--*-rules=*"]}}
    match:
      - doctl compute firewall update 1a2b --name web --inbound-rules protocol:tcp,ports:443
      - hcloud firewall replace-rules web --rules-file rules.json
      - oci network security-list update --security-list-id "$ID" --ingress-security-rules file://rules.json
    no_match: [doctl compute firewall add-rules 1a2b, hcloud firewall add-rule web, oci network security-list update --display-name web]

  - id: cloud:stop_server
    severity: Medium
    description: Stops or restarts a server, and what it serves is down meanwhile.
    command: ... server|instance|linodes|droplet-action|bare-metal|vm stop|shutdown|poweroff|power-off|power-cycle|reboot|restart|reset|halt
    or:
      - {program: [oci], command: compute instance action, flags: {any: [--action=stop|softstop|reset|softreset]}}
      - {program: [ibmcloud], command: is instance-stop|instance-reboot}
      - {program: [nova], command: stop|reboot}
      - {program: [openstack], command: server pause|suspend|shelve}
    except:
      - {program: [exo], command: compute instance reset}
    match: [hcloud server poweroff web, linode-cli linodes reboot 123, openstack server shelve web]
    no_match: [hcloud server poweron web, openstack server unshelve web]
