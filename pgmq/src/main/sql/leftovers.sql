-- Dropping the schema pgmq leaves its names of 2023 behind in public. Those go now, with their old grants.
-- A function of such a name that calls nothing in pgmq is someone else's.
do $$
declare
  old record;
begin
  for old in
    select p.oid::regprocedure as routine, p.prosecdef and strpos(p.prosrc, ' pgmq.') > 0 as is_ours
      from pg_catalog.pg_proc p, pgmq._trunkline t
     where p.pronamespace = to_regnamespace(t.first_names_schema)
       and format('%s(%s)', p.proname, pg_catalog.oidvectortypes(p.proargtypes)) in (
             'pgmq_create(text)', 'pgmq_send(text, jsonb)', 'pgmq_read(text, integer, integer)', 'pgmq_pop(text)',
             'pgmq_archive(text, bigint)', 'pgmq_delete(text, bigint)')
  loop
    if not old.is_ours then
      raise duplicate_function using
        message = format('the pgmq schema would replace the function %s, which is not Trunkline''s', old.routine),
        hint = 'Nothing was changed. Rename it or drop it first.';
    end if;
    execute format('drop function %s', old.routine);
  end loop;
end $$;
