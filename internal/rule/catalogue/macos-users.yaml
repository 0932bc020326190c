programs: [dscl, sysadminctl, dseditgroup]
grammar: {single_dash: true}
rules:
  - id: base:delete_directory_record
    severity: High
    description: Deletes an account, a group or one of their settings; sysadminctl takes the home folder too.
    alternative: dscl . -read <record>
    alternative_info: Shows the record, so that you can keep a copy.
    flags: {any: [-delete, -deleteUser, -o=delete]}
    or:
      - {program: [dscl], command: "* delete"}
    match: [sysadminctl -deleteUser alice, dscl . -delete /Users/alice]
    no_match: [dscl . -list /Users]
