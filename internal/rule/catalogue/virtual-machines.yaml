programs: [virsh, VBoxManage, vboxmanage, vagrant, qm, pct, pvesm, multipass, lxc, incus, lxc-destroy, machinectl, limactl, vmrun, xe, xl,
  prlctl, tart, utmctl, vzctl, iocage, bastille, qemu-img, virt-format, wsl, wsl.exe, lxc-stop]
except:
  - {program: [pvesm], flags: {any: [--dry-run], none: [--dry-run=0]}}
  - flags: {any: [-h], none: [--unregister]} # wsl reads no further than the name.
rules:
  - id: vm:delete_machine
    severity: High
    description: Deletes a virtual machine or a system container; what only its disks held is lost.
    alternative: vagrant halt
    alternative_info: Stopping a machine, in any of these tools, frees its memory and keeps its disks.
    program: [vagrant, qm, pct, vzctl, iocage, bastille]
    command: destroy
    or:
      - {program: [qm, pct], command: des|dest|destr|destro} # Proxmox takes any unique prefix.
      - {program: [virsh], command: undefine}
      - {program: [VBoxManage, vboxmanage], command: unregistervm, flags: {any: [--delete, --delete-all]}}
      - {program: [multipass], command: purge}
      - {program: [multipass], command: delete, flags: {any: [-p, --purge]}}
      - {program: [lxc, incus, limactl, prlctl, tart, utmctl, vzctl], command: delete|rm|remove|rebuild|factory-reset}
      - {program: [lxc-destroy]}
      - {program: [machinectl], command: remove}
      - {program: [machinectl], command: clean, flags: {any: [--all]}}
      - {program: [vmrun], command: deleteVM}
      - {program: [xe], command: vm-destroy|vm-uninstall}
      - {program: [wsl, wsl.exe], flags: {any: [--unregister]}}
    match:
      - vagrant destroy -f
      - virsh undefine web --remove-all-storage
      - wsl --unregister Ubuntu
      - qm des 101
      - vmrun -T esx -h https://esx1/sdk -u root deleteVM web.vmx
      - wsl --unregister Ubuntu --dry-run
      - xe -h xen1 vm-destroy uuid=1a2b
    no_match: [vagrant halt, multipass delete web, VBoxManage unregistervm web, vagrant destroy -h]

  - id: vm:delete_disk
    severity: High
    description: Deletes, wipes or shrinks a virtual disk, with the data on it.
    alternative: qemu-img convert -O qcow2 <disk> <new file>
    alternative_info: Keep a copy first.
    program: [virsh]
    command: vol-delete|vol-wipe|pool-delete
    or:
      - {program: [virsh, qemu-img], command: resize|vol-resize, flags: {any: [--shrink]}}
      - {program: [VBoxManage, vboxmanage], command: closemedium, flags: {any: [--delete]}}
      - {program: [lxc, incus], command: storage ... delete}
      - {program: [limactl], command: disk delete|remove|rm}
      - {program: [virt-format], flags: {any: [-a, --add]}}
      - {program: [pvesm], command: free|prune-backups}
      - {program: [xe], command: vdi-destroy|sr-destroy}
      - {program: [qm], command: disk unlink}
      - {program: [qm], command: unlink}
    match:
      - virsh vol-delete web.qcow2 --pool default
      - qemu-img resize --shrink web.qcow2 10G
      - qm disk unlink 101 --idlist scsi1 --force
      - pvesm prune-backups local --dry-run 0
    no_match:
      - qemu-img resize web.qcow2 +10G
      - virsh vol-list default
      - pvesm prune-backups local --dry-run

  - id: vm:revert_snapshot
    severity: High
    description: Puts the machine back to a snapshot or a backup, and discards all that happened since.
    alternative: virsh snapshot-create-as <machine> before-revert
    alternative_info: Take a snapshot of the present state first.
    program: [virsh, xe, prlctl, vmrun]
    command: snapshot-revert|snapshot-switch|revertToSnapshot
    or:
      - {program: [VBoxManage, vboxmanage], command: "snapshot * restore|restorecurrent"}
      - {program: [vagrant, incus, limactl], command: snapshot restore|pop|apply}
      - {program: [qm, pct], command: rollback}
      - {program: [lxc, multipass], command: restore}
      - {program: [qemu-img], command: snapshot, valued: [-a, -c, -d], flags: {any: [-a]}}
    match: [virsh snapshot-revert web clean, qm rollback 100 clean]
    no_match: [virsh snapshot-list web, qemu-img snapshot -c clean web.qcow2]

  - id: vm:delete_snapshot
    severity: Medium
    description: Deletes a snapshot, so the machine can no longer go back to it.
    program: [virsh, xe, prlctl, vmrun, qm, pct]
    command: snapshot-delete|snapshot-destroy|snapshot-uninstall|deleteSnapshot|delsnapshot
    or:
      - {program: [VBoxManage, vboxmanage], command: "snapshot * delete"}
      - {program: [vagrant, incus, limactl], command: snapshot delete}
      - {program: [qemu-img], command: snapshot, valued: [-a, -c, -d], flags: {any: [-d]}}
    match: [VBoxManage snapshot web delete clean]
    no_match: [VBoxManage snapshot web take clean]

  - id: vm:pull_the_plug
    severity: Medium
    description: Cuts the machine's power, so its services stop and unwritten data is lost.
    alternative: virsh shutdown <machine>
    alternative_info: Lets the guest stop by itself.
    program: [virsh, xl]
    command: destroy|reset
    or:
      - {program: [VBoxManage, vboxmanage], command: "controlvm * poweroff|reset"}
      - {program: [qm], command: stop|reset}
      - {program: [machinectl], command: terminate}
      - {program: [pct], command: stop}
      - {program: [lxc, incus, limactl, multipass], command: stop, flags: {any: [-f, --force]}}
      - {program: [lxc-stop], flags: {any: [-k, --kill]}}
    match:
      - virsh destroy web
      - qm stop 100
      - pct stop 104
      - incus stop --force web
    no_match:
      - virsh shutdown web
      - VBoxManage controlvm web acpipowerbutton
      - incus stop web
