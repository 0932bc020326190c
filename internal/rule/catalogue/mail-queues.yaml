programs: [postsuper, exim, exim4, doveadm]
grammar: {single_dash: true}
rules:
  - id: base:delete_mail
    severity: High
    description: Deletes mail from a queue or a mailbox; senders are not told.
    alternative: postsuper -h <queue id>
    alternative_info: Puts queued mail on hold instead.
    program: [postsuper]
    flags: {any: [-d]}
    or:
      - {program: [exim, exim4], flags: {any: [-Mrm]}}
      - {program: [doveadm], command: expunge}
      - {program: [doveadm], command: mailbox delete}
    match: [postsuper -d ALL]
    no_match: [postsuper -r ALL]
