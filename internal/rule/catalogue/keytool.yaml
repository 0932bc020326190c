programs: [keytool]
grammar: {single_dash: true}
rules:
  - id: secrets:delete_keystore_entry
    severity: High
    description: Deletes a key or a certificate from the keystore; a lost signing key cannot be made again.
    alternative: cp <keystore> <new file>
    alternative_info: Keep a copy first.
    flags: {any: [-delete]}
    match: [keytool -delete -alias upload -keystore release.jks]
    no_match: [keytool -list -keystore release.jks]
