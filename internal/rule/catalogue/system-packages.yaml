programs: [apt, apt-get, aptitude, nala, dpkg, dnf, yum, zypper, rpm, pacman, yay, paru, apk]
grammar: {valued: [-o, -c]}
except:
  - program: [apt*, nala, dnf, yum, zypper, rpm, pacman, yay, paru, apk]
    flags: {any: [--simulate, --dry-run, --just-print, --recon, --no-act, --test, --assumeno, --print]}
  # After a package's name, dpkg takes a flag for another name.
  - {program: [dpkg], flags: {any: [--simulate, --dry-run, --no-act]}, predicate: flags-come-first}
  - {program: [apt, apt-get, aptitude, apk], flags: {any: [-s]}}
  - {program: [pacman, yay, paru], flags: {any: [-p]}}
  - {program: [zypper], command: remove|rm, flags: {any: [-D]}}
rules:
  - id: packages:purge
    severity: Medium
    description: Removes packages with their configuration and, for some databases, their data.
    alternative: apt remove <package>
    alternative_info: Keeps the configuration and the data.
    fallback: true
    program: [apt, apt-get, aptitude, nala]
    command: purge
    or:
      - {program: [apt, apt-get, aptitude, nala], command: remove|autoremove, flags: {any: [--purge]}, operands: {any: ["*"]}}
      - {program: [apt, apt-get, nala], command: autopurge *}
      - {program: [dpkg], flags: {any: [-P, --purge]}}
    match:
      - apt purge postgresql
      - apt-get remove --purge nginx
      - apt autopurge postgresql
      - dpkg --purge nginx --no-act
    no_match:
      - apt remove nginx
      - apt-get -s purge nginx
      - apt autoremove --purge
      - apt autopurge
      - dpkg --no-act --purge nginx

  - id: packages:remove_essential
    severity: Critical
    description: Removes a package that the system needs in order to run, or to let you in.
    alternative: apt-get --simulate remove <package>
    alternative_info: Lists all that would go with it.
    runnable: <same> --simulate <rest>
    command: remove|purge|autoremove|autopurge|erase|rm|del
    operands:
      any: &essential
        - "libc6|glibc|musl|coreutils|busybox|bash|systemd|sudo|openssh-server|python3|apt|dpkg|dnf|yum|rpm|pacman"
        - "linux|kernel|linux-image-generic|linux-image-amd64|grub|grub2|grub-pc|grub-efi-amd64|base|network-manager|NetworkManager"
    or:
      - {program: [dpkg], flags: {any: [-r, --remove, -P, --purge]}, operands: {any: *essential}}
      - {program: [rpm], flags: {any: [-e, --erase], none: [-q]}, operands: {any: *essential}}
      - {program: [pacman, yay, paru], flags: {any: [-R, --remove]}, operands: {any: *essential}}
      - flags: {any: [--allow-remove-essential, --force-remove-essential, --force-remove-protected]}
    match: [apt remove python3, dpkg --force-remove-essential -r tar, pacman -Rns systemd, apt autopurge sudo]
    no_match: [apt remove python3-requests, apt install sudo, zypper rm -D bash, apt-get remove --recon sudo]

  - id: packages:remove_ignoring_dependents
    severity: High
    description: Removes a package that others may still need, which leaves them broken.
    alternative: pacman -R <package>
    alternative_info: Without the override, the package manager names what needs it.
    program: [pacman, yay, paru]
    flags: {all: [-R|--remove, -d|--nodeps]}
    or:
      - {program: [rpm], flags: {all: [-e|--erase, --nodeps]}}
      - {program: [dpkg], flags: {any: [--force-depends, --force-all], all: [-r|--remove|-P|--purge]}}
    match: [pacman -Rdd openssl, rpm -e --nodeps openssl]
    no_match: [pacman -Rs htop, rpm -i --nodeps tool.rpm]
