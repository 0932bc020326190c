programs: [sqlite-utils]
except:
  - flags: {any: [-h]}
rules:
  - id: database:sqlite_utils_drop
    severity: High
    description: Drops the table with every row in it.
    alternative: sqlite-utils dump <database> > <new file>
    alternative_info: Keeps a copy to restore from.
    command: drop-table
    match: [sqlite-utils drop-table shop.db orders]
    no_match: [sqlite-utils tables shop.db]
