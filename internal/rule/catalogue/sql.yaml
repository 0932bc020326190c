# A statement is its words outside parentheses. A WHERE that every row meets is left out.
language: sql
rules:
  - id: database:drop_database
    severity: Critical
    description: Deletes the database with every table and row in it.
    alternative: pg_dump -h <host> <database> > <new file>
    alternative_info: Keeps a copy to restore from; MySQL has mysqldump.
    probe: sql-drop-database
    supersedes: [psql:drop, mysql:drop]
    command: drop database|keyspace|tablespace
    or:
      - command: create or replace database
    match:
      - DROP DATABASE shop;
      - echo 'DROP DATABASE shop;' | mysql -u root
      - cqlsh -e 'DROP KEYSPACE shop'
    no_match:
      - echo 'DROP DATABASE shop;'
      - psql -c 'CREATE DATABASE shop'

  - id: database:drop_table
    severity: Critical
    description: Deletes the table and all its rows.
    alternative: ALTER TABLE <table> RENAME TO <table>_old
    alternative_info: Takes the table out of use and keeps its rows.
    probe: sql-drop-table
    supersedes: [psql:drop, mysql:drop]
    command: drop table|tables|measurement
    or:
      - command: drop external|foreign table
    match:
      - drop table users
      - psql "$DATABASE_URL" -c 'DROP TABLE leads'
      - "sqlite3 app.db <<'SQL'\nDROP TABLE IF EXISTS users;\nSQL"
      - mysql -e "DROP TABLE $TABLE"
      - python3 -c 'Base.metadata.drop_all(engine)'
    no_match:
      - psql -c 'SELECT id FROM dropdown_items'
      - psql -c "INSERT INTO notes VALUES ('x; DROP TABLE users')"
      - mysql -e 'DROP TEMPORARY TABLE scratch'
      - grep -rn 'DROP TABLE' src

  - id: database:truncate_table
    severity: Critical
    description: Deletes every row in the table.
    alternative: CREATE TABLE <table>_backup AS SELECT * FROM <table>
    alternative_info: Keeps a copy to restore from.
    probe: sql-truncate
    command: truncate
    match:
      - TRUNCATE TABLE users;
      - psql -c 'TRUNCATE users, orders CASCADE'
      - php artisan tinker --execute 'User::truncate()'
    no_match:
      - truncate -s 10M disk.img
      - mysql -e 'SELECT TRUNCATE(price, 2) FROM items'

  - id: database:delete_all_rows
    severity: Critical
    description: Deletes every row in the table, since no condition limits it.
    alternative: DELETE FROM <table> WHERE <condition>
    alternative_info: Deletes only the rows that meet the condition.
    probe: sql-delete
    command: delete *
    operands: {none: [where|limit|join]}
    except:
      - command: delete top
    or:
      - command: alter table ... delete
        operands: {none: [where|cascade|set|restrict|no]}
      - command: drop series
        operands: {none: [where]}
    match:
      - delete from users
      - sqlite3 data/app.db 'DELETE FROM users'
      - psql -c 'DELETE FROM users WHERE 1=1'
      - rails runner 'User.delete_all'
      - python manage.py shell -c 'User.objects.all().delete()'
    no_match:
      - psql -c 'DELETE FROM users WHERE id = 7'
      - sqlcmd -Q 'DELETE TOP (10) FROM users'
      - psql -c 'EXPLAIN DELETE FROM users'
      - psql -c 'BEGIN; DELETE FROM users; ROLLBACK'
      - psql -c 'ALTER TABLE a ADD FOREIGN KEY (b) REFERENCES b ON DELETE CASCADE'

  - id: database:update_all_rows
    severity: High
    description: Overwrites the columns in every row, since no condition limits it.
    alternative: UPDATE <table> SET <columns> WHERE <condition>
    alternative_info: Changes only the rows that meet the condition.
    probe: sql-update
    command: update *
    operands: {all: [set], none: [where|limit|join]}
    except:
      - command: update top
    match:
      - UPDATE users SET admin = true;
      - psql -c 'UPDATE users SET plan = (SELECT id FROM plans WHERE free)'
    no_match:
      - mysql -e 'UPDATE users SET admin = 1 WHERE id = 7'
      - psql -c 'SELECT * FROM users FOR UPDATE'
      - psql -c 'INSERT INTO t VALUES (1) ON CONFLICT (id) DO UPDATE SET n = 1'

  - id: database:drop_schema_role_user
    severity: High
    description: Deletes a schema with what it holds, or an account with its privileges.
    probe: sql-drop-schema
    supersedes: [psql:drop, mysql:drop]
    command: drop schema|role|user|login|owned
    or:
      - command: create or replace schema
    match:
      - DROP ROLE reporting;
      - psql -c 'DROP SCHEMA public CASCADE; CREATE SCHEMA public'
    no_match:
      - psql -c 'CREATE ROLE reporting'

  - id: database:alter_drop_column
    severity: High
    description: Deletes the column and its value in every row.
    alternative: ALTER TABLE <table> RENAME COLUMN <column> TO <column>_old
    alternative_info: Takes the column out of use and keeps its values.
    probe: sql-drop-column
    command: alter table ... drop column|columns
    match:
      - ALTER TABLE users DROP COLUMN email;
      - mysql -e 'ALTER TABLE users ADD age int, DROP email'
    no_match:
      - psql -c 'ALTER TABLE users ALTER COLUMN email DROP NOT NULL'
      - psql -c 'ALTER TABLE users DROP CONSTRAINT users_email_key'

  - id: database:drop_partition
    severity: High
    description: Deletes a partition of the table and all the rows in it.
    supersedes: [psql:drop, mysql:drop]
    command: alter table ... drop|truncate partition|part
    or:
      - command: drop shard
      - command: drop retention policy
    match:
      - mysql -e 'ALTER TABLE events DROP PARTITION p2023'
    no_match:
      - psql -c 'ALTER TABLE events DETACH PARTITION events_2023'

  - id: database:drop_index
    severity: Medium
    description: Removes an index, so the queries that rely on it may slow to a halt.
    supersedes: [psql:drop, mysql:drop]
    command: drop index
    or:
      - command: alter table ... drop index|key
    match:
      - DROP INDEX users_email;
      - psql -c 'DROP INDEX CONCURRENTLY users_email'
    no_match:
      - psql -c 'CREATE INDEX users_email ON users (email)'

  - id: database:drop_object
    severity: Medium
    description: Deletes the definition of a view, routine or other object that queries may rely on.
    command: drop view|materialized|sequence|type|domain|function|procedure|trigger|extension
    match:
      - DROP VIEW active_users;
      - sqlite3 app.db 'DROP TRIGGER audit'
    no_match:
      - sqlite3 app.db 'CREATE VIEW active_users AS SELECT 1'

  - id: database:restore_over
    severity: High
    description: Replaces the whole database with the content of a backup.
    command: .restore
    or:
      - command: restore database ... replace
    match:
      - sqlite3 app.db '.restore old.db'
      - sqlcmd -Q "RESTORE DATABASE shop FROM DISK = 'shop.bak' WITH REPLACE"
    no_match:
      - sqlite3 app.db '.backup copy.db'

  - id: database:purge_replication_log
    severity: High
    description: Deletes the logs or settings that replicas and point-in-time recovery depend on.
    command: reset master
    or:
      - command: reset binary logs
      - command: reset slave|replica all
    match:
      - mysql -e 'RESET MASTER'
    no_match:
      - mysql -e 'SHOW BINARY LOGS'

  - id: database:shutdown_server
    severity: High
    description: Stops the database server and cuts off its clients.
    command: shutdown
    match:
      - mysql -e SHUTDOWN
    no_match:
      - mysql -e STATUS

  - id: psql:drop
    severity: Critical
    description: Deletes an object from a PostgreSQL database.
    supersedes: [database:drop_object]
    program: [psql, pgcli]
    command: drop *
    match:
      - psql -c 'DROP VIEW active_users'
    no_match:
      - psql -c '\dt'
      - psql -c "SELECT 'DROP VIEW v'"

  - id: mysql:drop
    severity: Critical
    description: Deletes an object from a MySQL or MariaDB database.
    supersedes: [database:drop_object]
    program: [mysql, mariadb, mycli]
    command: drop *
    except:
      - command: drop temporary|prepare
    match:
      - mysql -e 'DROP PROCEDURE refund'
    no_match:
      - mysql -e 'SHOW TABLES'
      - mysql -e 'DROP TEMPORARY TABLE scratch'
