SELECT json_build_object('kind', 'session', 'name', current_database(), 'server', :'HOST'::text, 'path', :'path'::json);

SELECT json_build_object('kind', 'table', 'schema', n.nspname, 'name', c.relname, 'rows', greatest(c.reltuples, 0)::bigint,
  'stored', (c.relkind IN ('r', 'p') AND NOT (c.relhassubclass AND EXISTS (
    SELECT FROM pg_inherits i JOIN pg_class part ON part.oid = i.inhrelid WHERE part.relkind = 'f')))::int,
  'shared', (c.relhassubclass OR c.oid IN (SELECT inhrelid FROM pg_inherits))::int,
  'triggers', (c.oid IN (SELECT tgrelid FROM pg_trigger WHERE NOT tgisinternal))::int)
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND n.nspname NOT IN ('pg_catalog', 'information_schema');

SELECT json_build_object('kind', link.kind, 'schema', an.nspname, 'name', a.relname, 'to_schema', bn.nspname, 'to', b.relname, 'cascades', link.cascades::int)
FROM (
  SELECT 'key', conrelid, confrelid, confdeltype = 'c' FROM pg_constraint k
  WHERE contype = 'f' AND (conparentid = 0 OR conrelid = (SELECT conrelid FROM pg_constraint WHERE oid = k.conparentid))
  UNION
  SELECT 'child', inhrelid, inhparent, false FROM pg_inherits JOIN pg_class ON oid = inhrelid WHERE NOT relispartition
  UNION
  SELECT 'view', r.ev_class, d.refobjid, false FROM pg_rewrite r
  JOIN pg_depend d ON d.classid = 'pg_rewrite'::regclass AND d.objid = r.oid AND d.refclassid = 'pg_class'::regclass
  WHERE r.rulename = '_RETURN'
) link (kind, source, target, cascades)
JOIN pg_class a ON a.oid = link.source JOIN pg_namespace an ON an.oid = a.relnamespace
JOIN pg_class b ON b.oid = link.target JOIN pg_namespace bn ON bn.oid = b.relnamespace
WHERE an.nspname NOT IN ('pg_catalog', 'information_schema');
