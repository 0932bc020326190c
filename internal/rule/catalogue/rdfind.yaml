programs: [rdfind]
grammar: {single_dash: true, valued: [-deleteduplicates, -n, -dryrun]}
rules:
  - id: fs:rdfind_delete
    severity: High
    description: Deletes all but one of each set of equal files, wherever the others were needed.
    alternative: rdfind -dryrun true -deleteduplicates true <path>
    alternative_info: Lists what would go, and deletes nothing.
    flags: {any: [-deleteduplicates], none: [-n, -dryrun]}
    match: [rdfind -deleteduplicates true photos]
    no_match: [rdfind -dryrun true -deleteduplicates true photos, rdfind -deleteduplicates false photos]
