-- Makes new calls wait until the commit. Each reads _queue first, or a view and then _queue.
declare
  relation record;
  deadline timestamptz;
begin
  -- This lock stops no call. Autovacuum gives way to it after a second, and then stays out.
  perform set_config('lock_timeout', '3 s', true);
  execute (select format('lock %s in share update exclusive mode', string_agg(c.oid::regclass::text, ', '))
             from pg_catalog.pg_class c where c.relnamespace = 'trunkline'::regnamespace and c.relkind in ('r', 'p'));

  -- Under the default deadlock_timeout in all, so that no caller is picked as the victim of a deadlock with this.
  deadline := clock_timestamp() + interval '500 ms';
  for relation in
    select c.oid::regclass as name, c.relkind = 'v' as is_view, c.relowner::regrole as owner from pg_catalog.pg_class c
     where c.oid = 'trunkline._queue'::regclass
        or c.relkind = 'v' and c.relname !~ '^[qa]_'
           and c.relnamespace in ('trunkline'::regnamespace,
                                  case when installed.pgmq_steps > 0 then to_regnamespace('pgmq') end)
     order by is_view desc, c.oid
  loop
    perform set_config('lock_timeout',
      greatest(1, ceil(date_part('epoch', deadline - clock_timestamp()) * 1000))::text, true);
    -- LOCK on a view would also lock every table and catalog that it reads.
    execute format(case when relation.is_view then 'alter view %s owner to %s' else 'lock %s' end,
                   relation.name, relation.owner);
  end loop;
end;
