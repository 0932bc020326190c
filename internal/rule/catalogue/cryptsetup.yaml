programs: [cryptsetup, cryptsetup-reencrypt, integritysetup, systemd-cryptenroll]
grammar: {valued: [--type, -d, --key-file, -c, --cipher, --header]}
except:
  - flags: {any: [--test-args, --test-passphrase]}
rules:
  - id: fs:encryption_operations
    severity: Critical
    description: Replaces or erases the keys of an encrypted volume, without which its data cannot be read.
    alternative: cryptsetup luksHeaderBackup <device> --header-backup-file header.bak
    alternative_info: Saves the keys first.
    program: [cryptsetup]
    command: luksFormat|erase|luksErase|luksKillSlot|luksRemoveKey|luksHeaderRestore|reencrypt
    or:
      - {program: [cryptsetup-reencrypt], operands: {any: ["*"]}}
      - {program: [integritysetup], command: format}
      - {program: [systemd-cryptenroll], flags: {any: [--wipe-slot]}}
    match: [cryptsetup luksFormat /dev/sdb1, cryptsetup -q erase /dev/sdb1]
    no_match: [cryptsetup luksDump /dev/sdb1, cryptsetup open /dev/sdb1 vault]

  - id: fs-strict:open_encrypted_volume
    severity: Medium
    description: Unlocks or locks an encrypted volume, which changes who can read it.
    program: [cryptsetup]
    command: open|close|luksOpen|luksClose
    match: [cryptsetup luksOpen /dev/sdb1 vault]
    no_match: [cryptsetup status vault]
