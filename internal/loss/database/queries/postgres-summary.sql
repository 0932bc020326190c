SELECT json_build_object('kind', 'session', 'name', current_database(), 'server', :'HOST'::text);

\if :whole
SELECT json_build_object('kind', 'whole', 'name', current_database(), 'bytes', pg_database_size(current_database()),
  'tables', (SELECT count(*) FROM pg_tables WHERE schemaname !~ '^pg_|^information_schema$'),
  'connections', (SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND usename IS NOT NULL AND application_name <> 'shellfirm'));
\else
SELECT json_build_object('kind', 'whole', 'name', n.nspname, 'tables', count(*) FILTER (WHERE c.relkind <> 'm'),
  'bytes', coalesce(sum(pg_total_relation_size(c.oid)), 0)::bigint)
FROM pg_namespace n LEFT JOIN pg_class c ON c.relnamespace = n.oid AND c.relkind IN ('r', 'p', 'm')
WHERE n.nspname !~ '^pg_|^information_schema$' GROUP BY n.nspname;
\endif
