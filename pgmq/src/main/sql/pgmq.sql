-- The schema pgmq: as the schema trunkline, and in the same transaction, since it uses that one's internals.
if installed.pgmq_steps < 1 then
  \ir steps/1.sql
  \ir leftovers.sql
end if;
if installed.pgmq_steps < 2 then
  \ir steps/2.sql
end if;

\ir code/records.sql
\ir code/queues.sql
\ir code/send.sql
\ir code/upkeep.sql
\ir code/settle.sql
\ir code/read.sql
\ir code/groups.sql
\ir code/topics.sql
\ir code/notify.sql
\ir code/first_names.sql
\ir code/views.sql

-- Those of version 1 would not show the members of packs.
perform case when installed.pgmq_steps = 0 then pgmq._create_views(q) else pgmq._create_live_view(q) end
   from trunkline._queue q where installed.pgmq_steps < 2;

-- What clients call runs as the owner, and nobody else may call it without a grant.
perform trunkline._close(f.routine, is_upgrade => installed.pgmq_steps > 0)
   from pgmq._functions() f where f.routine::oid <> all (old_functions);
-- A send has no plan that could go wrong, and each setting costs time.
perform trunkline._make_entry_point(f.routine, fix_plans => f.name not in ('send', 'send_batch'))
   from pgmq._functions() f where f.name !~ '^_' or f.name = '_write_through';

execute format('alter table pgmq._trunkline alter version set default %s', new_version);
update pgmq._trunkline t set version = new_version where t.version < new_version;
