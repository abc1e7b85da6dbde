-- Keeps a real PGMQ's clients out until the import commits.
do $$
declare
  old regclass;
begin
  lock pgmq.meta;
  for old in select c.oid from pg_class c where c.relnamespace = 'pgmq'::regnamespace and c.relkind in ('r', 'p')
              order by c.relname
  loop
    execute format('lock %s', old);
  end loop;
end $$
