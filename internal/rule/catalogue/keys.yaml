programs: [gpg, gpg2, pass, gopass, passage, secret-tool, keyring, keepassxc-cli, security, ykman, tpm2_clear, tpm2, softhsm2-util, pkcs11-tool,
  certbot, acme.sh, easyrsa]
except:
  - {program: [gpg, gpg2], flags: {any: [--dry-run]}}
rules:
  - id: secrets:delete_private_key
    severity: High
    description: Deletes a private key; whatever was encrypted to it can no longer be read.
    alternative: gpg --export-secret-keys --armor <key> > <new file>
    alternative_info: Keep a copy first.
    program: [gpg, gpg2]
    flags: {any: ["--delete-secret-*"]}
    or:
      - {program: [security], command: delete-keychain|delete-identity}
      - {program: [softhsm2-util], flags: {any: [--delete-token]}}
      - {program: [pkcs11-tool], flags: {any: [--delete-object, --init-token]}}
    match:
      - gpg --delete-secret-keys alice@example.com
      - security delete-keychain login.keychain
      - security delete-keychain login.keychain --dry-run
    no_match:
      - gpg --delete-keys bob@example.com
      - gpg --list-secret-keys
      - gpg --dry-run --delete-secret-keys alice@example.com

  - id: secrets:delete_password
    severity: High
    description: Deletes or replaces stored passwords, which may be written down nowhere else.
    alternative: pass mv <name> old/<name>
    alternative_info: Sets the entry aside.
    program: [pass, gopass, passage]
    command: rm|remove|delete
    or:
      - {program: [pass, passage], command: generate, flags: {any: [-i, --in-place, -f, --force]}}
      - {program: [secret-tool], command: clear}
      - {program: [keyring], command: del}
      - {program: [keepassxc-cli], command: rm|rmdir}
      - {program: [security], command: delete-generic-password|delete-internet-password}
    match: [pass rm -r work, secret-tool clear service mail, pass generate --in-place work/mail]
    no_match: [pass show work/mail, pass generate work/mail 24]

  - id: secrets:reset_hardware_keys
    severity: Critical
    description: Erases keys that exist only inside a security key or the TPM.
    alternative: ykman info
    alternative_info: Check which key it is, and that you have another way in.
    program: [ykman]
    command: fido|oath|openpgp|piv|hsmauth|config|otp ... reset|delete
    or:
      - {program: [tpm2_clear], flags: {none: [-h, -v, --version]}}
      - {program: [tpm2], command: clear}
    match: [ykman fido reset, tpm2_clear]
    no_match: [ykman oath accounts list]

  - id: secrets:delete_certificate
    severity: High
    description: Deletes or revokes a certificate, which breaks whatever still presents it.
    alternative: certbot certificates
    alternative_info: Shows the names that each certificate covers.
    program: [certbot]
    command: delete|revoke|unregister
    or:
      - {program: [acme.sh], flags: {any: [--revoke]}}
      - {program: [easyrsa], command: revoke}
    match: [certbot delete --cert-name example.com]
    no_match: [certbot renew]
