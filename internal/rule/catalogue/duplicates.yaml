programs: [fdupes, jdupes, rmlint.sh, fclones]
except:
  - flags: {any: [-h]}
rules:
  - id: fs:delete_duplicates
    severity: High
    description: Deletes all but one of each set of equal files, wherever the others were needed.
    alternative: fdupes -r <path>
    alternative_info: Lists the sets, and deletes nothing.
    program: [fdupes, jdupes]
    valued: [-o, -X]
    flags: {any: [-d, --delete]}
    or:
      - {program: [rmlint.sh], flags: {none: [-n, -h]}}
      - {program: [fclones], command: remove, flags: {none: [--dry-run]}}
    match: [fdupes -rdN photos]
    no_match: [fdupes -r photos]
