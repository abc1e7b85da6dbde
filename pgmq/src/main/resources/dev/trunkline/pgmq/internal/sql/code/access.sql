-- As in the trunkline schema, what clients call runs as the owner, and nobody else may call it without a grant.

revoke all on all functions in schema pgmq from public;

do $$
declare
  routine regprocedure;
  home name := (select t.first_names_schema from pgmq._trunkline t);
begin
  -- A send has no plan that could go wrong, and each setting costs time.
  perform trunkline._make_entry_point(p.oid, fix_plans => p.proname not in ('send', 'send_batch'))
     from pg_catalog.pg_proc p
    where p.pronamespace = 'pgmq'::regnamespace and (p.proname !~ '^_' or p.proname = '_write_through');
  if home = 'pgmq' then
    raise notice 'pgmq_send and the other names of 2023 are in the schema pgmq, since this role may not create in public';
    return;
  end if;
  for routine in
    select p.oid from pg_catalog.pg_proc p where p.pronamespace = 'pgmq'::regnamespace and p.proname ~ '^pgmq_'
  loop
    execute format('alter function %s set schema %I', routine, home);
  end loop;
end $$;
