SELECT JSON_OBJECT('kind', 'session');

SELECT JSON_OBJECT('kind', 'whole', 'name', s.SCHEMA_NAME, 'tables', t.counted, 'bytes', t.size,
  'connections', (SELECT COUNT(*) FROM information_schema.PROCESSLIST p WHERE p.DB = s.SCHEMA_NAME AND p.ID <> CONNECTION_ID()))
FROM information_schema.SCHEMATA s LEFT JOIN (
  SELECT TABLE_SCHEMA, COUNT(*) AS counted, CAST(SUM(DATA_LENGTH + INDEX_LENGTH) AS UNSIGNED) AS size FROM information_schema.TABLES
  WHERE TABLE_TYPE <> 'VIEW' AND TABLE_SCHEMA NOT IN ('information_schema', 'performance_schema') GROUP BY TABLE_SCHEMA
) t ON BINARY t.TABLE_SCHEMA = BINARY s.SCHEMA_NAME;
