SELECT JSON_OBJECT('kind', 'session', 'name', DATABASE(), 'path', JSON_ARRAY(DATABASE()));

SELECT JSON_OBJECT('kind', 'table', 'schema', TABLE_SCHEMA, 'name', TABLE_NAME, 'rows', TABLE_ROWS,
  'stored', IF(TABLE_TYPE <> 'SEQUENCE' AND ENGINE IN ('InnoDB', 'MyISAM', 'Aria', 'MEMORY'), 1, 0),
  'triggers', IF((TABLE_SCHEMA, TABLE_NAME) IN (SELECT EVENT_OBJECT_SCHEMA, EVENT_OBJECT_TABLE FROM information_schema.TRIGGERS), 1, 0))
FROM information_schema.TABLES WHERE TABLE_SCHEMA NOT IN ('information_schema', 'performance_schema', 'mysql', 'sys');

SELECT JSON_OBJECT('kind', 'key', 'schema', CONSTRAINT_SCHEMA, 'name', TABLE_NAME,
  'to_schema', UNIQUE_CONSTRAINT_SCHEMA, 'to', REFERENCED_TABLE_NAME, 'cascades', IF(DELETE_RULE = 'CASCADE', 1, 0))
FROM information_schema.REFERENTIAL_CONSTRAINTS;
