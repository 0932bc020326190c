SELECT json_object('kind', 'session', 'name', file, 'path', json_array('main')) FROM pragma_database_list WHERE name = 'main';

SELECT json_object('kind', 'table', 'schema', 'main', 'name', name, 'stored', rootpage > 0,
  'triggers', EXISTS (SELECT 1 FROM sqlite_master WHERE type = 'trigger' AND tbl_name = t.name COLLATE NOCASE))
FROM sqlite_master t WHERE type IN ('table', 'view');

SELECT json_object('kind', 'key', 'schema', 'main', 'name', t.name, 'to_schema', 'main', 'to', k."table")
FROM sqlite_master t, pragma_foreign_key_list(t.name) k WHERE t.type = 'table' AND t.rootpage > 0;
