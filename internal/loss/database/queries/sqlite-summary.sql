SELECT json_object('kind', 'session');

SELECT json_object('kind', 'whole', 'name', file, 'bytes', page_count * page_size,
  'tables', (SELECT count(*) FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*'))
FROM pragma_database_list, pragma_page_count, pragma_page_size WHERE name = 'main';
