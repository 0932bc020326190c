# A statement is the name of a method, followed by "all" when its filter is empty.
language: mongo
rules:
  - id: mongodb:drop
    severity: Critical
    description: Deletes a collection or a database, with all its documents.
    alternative: mongodump --uri <uri> --archive=<new file>
    alternative_info: Keeps a copy to restore from.
    command: drop|dropdatabase
    except:
      - program: [""]
    match:
      - mongosh shop --eval 'db.dropDatabase()'
      - echo 'db.users.drop()' | mongosh shop
    no_match:
      - mongosh --eval 'db.drops.find()'
      - mongosh --eval 'print("db.users.drop()")'

  - id: mongodb:interactive_drop_collection
    severity: Critical
    description: Deletes the collection and all its documents.
    alternative: mongodump --uri <uri> --archive=<new file>
    alternative_info: Keeps a copy to restore from.
    program: [""]
    command: drop
    match:
      - db.users.drop()
    no_match:
      - db.users.find()

  - id: mongodb:interactive_drop_database
    severity: Critical
    description: Deletes the database and all its collections.
    alternative: mongodump --uri <uri> --archive=<new file>
    alternative_info: Keeps a copy to restore from.
    program: [""]
    command: dropdatabase
    match:
      - db.dropDatabase()
    no_match:
      - db.stats()

  - id: mongodb:delete_all_documents
    severity: Critical
    description: Deletes every document in the collection, since the filter is empty.
    alternative: db.<collection>.deleteMany({<filter>})
    alternative_info: Deletes only the documents that match.
    command: deletemany|remove all
    match:
      - mongosh --eval 'db.users.deleteMany({})'
    no_match:
      - "mongosh --eval 'db.users.deleteMany({expired: true})'"

  - id: mongodb:update_all_documents
    severity: High
    description: Changes every document in the collection, since the filter is empty.
    command: updatemany all
    match:
      - "mongosh --eval 'db.users.updateMany({}, {$unset: {email: 1}})'"
    no_match:
      - "mongosh --eval 'db.users.updateMany({id: 7}, {$set: {admin: true}})'"

  - id: mongodb:drop_user_role
    severity: High
    description: Deletes accounts or roles, with their privileges.
    command: dropuser|droprole|dropallusers*|dropallroles*
    match:
      - mongosh --eval 'db.dropUser("app")'
    no_match:
      - mongosh --eval 'db.getUsers()'

  - id: mongodb:drop_index
    severity: Medium
    description: Removes indexes, so the queries that rely on them may slow to a halt.
    command: dropindex|dropindexes
    match:
      - mongosh --eval 'db.users.dropIndexes()'
    no_match:
      - mongosh --eval 'db.users.getIndexes()'

  - id: mongodb:shutdown
    severity: High
    description: Stops the database server and cuts off its clients.
    command: shutdown|shutdownserver
    match:
      - mongosh admin --eval 'db.shutdownServer()'
    no_match:
      - mongosh --eval 'db.serverStatus()'
