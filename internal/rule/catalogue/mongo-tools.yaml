programs: [mongorestore, mongoimport, mongofiles]
rules:
  - id: mongodb:restore_drop
    severity: High
    description: Deletes each collection before loading it, so newer documents are lost.
    alternative: mongodump --uri <uri> --archive=<new file>
    alternative_info: Keeps a copy to restore from.
    flags: {any: [--drop], none: [--dryRun]}
    match:
      - mongorestore --drop dump/
      - mongoimport --db shop --collection users --drop --file users.json
    no_match:
      - mongorestore dump/
      - mongorestore --drop --dryRun dump/

  - id: mongodb:delete_file
    severity: High
    description: Deletes a file from GridFS.
    program: [mongofiles]
    command: delete|delete_id
    match:
      - mongofiles -d records delete a.pdf
    no_match:
      - mongofiles -d records list

  - id: mongodb:import_delete
    severity: High
    description: Deletes every document of the collection that matches one in the file.
    alternative: mongodump --uri <uri> --archive=<new file>
    alternative_info: Keeps a copy to restore from.
    program: [mongoimport]
    flags: {any: [--mode=delete]}
    match:
      - mongoimport --db shop --collection users --mode delete --file users.json
    no_match:
      - mongoimport --db shop --collection users --mode merge --file users.json
