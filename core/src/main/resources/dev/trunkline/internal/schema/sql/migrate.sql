-- Installs or upgrades Trunkline. It is one statement, so it takes effect whole or not at all: alone in psql, or
-- inside the transaction of a migration tool. Running it again changes nothing, and a newer schema is left as it is.
do $trunkline$
declare
  new_version constant int := :version;
  starts_from constant int := :from;
  adds_pgmq constant boolean := :adds_pgmq;
  caller_retries constant boolean := :caller_retries;
  callers_role constant text := current_setting('role');
  callers_lock_timeout constant text := current_setting('lock_timeout');
  give_up_at constant timestamptz := clock_timestamp() + interval '10 minutes';
  warn_at timestamptz := clock_timestamp() + interval '5 seconds';
  installed record;
  changes_core boolean;
  changes_pgmq boolean;
  old_functions oid[];
  old_tables oid[];
  blockers text[];
  blocker_names text;
begin
  perform from (
    \ir lock.sql
  ) locked;
  select * into installed from (
    \ir installed.sql
  ) i;

  if installed.core_steps > new_version then
    if adds_pgmq and installed.pgmq_steps = 0 then
      raise 'the trunkline schema is at version %, too new for the pgmq schema of version %',
        installed.core_steps, new_version using hint = 'Install it with the newer Trunkline.';
    end if;
    return;
  elsif installed.core_steps <> new_version and installed.core_steps <> starts_from then
    raise object_not_in_prerequisite_state using
      message = format('this script is for %s, but the database has %s',
        case starts_from when 0 then 'a first install' else 'an upgrade from version ' || starts_from end,
        case installed.core_steps when 0 then 'no trunkline schema' else 'version ' || installed.core_steps end),
      hint = format('Use the script that `trunkline schema%s` prints.', ' --from ' || nullif(installed.core_steps, 0));
  elsif installed.core_steps = 0 and installed.pgmq_steps > 0 then
    raise object_not_in_prerequisite_state using
      message = 'the schema trunkline was dropped, but the schema pgmq that was built on it is still there',
      hint = 'Drop that too: drop schema pgmq cascade;';
  elsif not installed.may_migrate then
    raise insufficient_privilege using
      message = format('role %s may not bring the trunkline schema to version %s', current_user, new_version),
      hint = format('Run `trunkline migrate` as its owner, %s.', installed.core_owner);
  end if;
  changes_core := installed.core_steps < new_version;
  if not changes_core then
    changes_core := exists (select from trunkline._version v where v.version < new_version);
  end if;
  changes_pgmq := case installed.pgmq_steps when 0 then adds_pgmq
                  else starts_from > 0 and (changes_core or installed.pgmq_steps < new_version) end;
  if not changes_core and not changes_pgmq then
    return;
  end if;
  old_functions := array(select p.oid from pg_catalog.pg_proc p
                          where p.pronamespace in (to_regnamespace('trunkline'), to_regnamespace('pgmq'))
                             or p.proname ~ '^pgmq_');
  old_tables := array(select c.oid from pg_catalog.pg_class c
                       where c.relnamespace = to_regnamespace('trunkline') and c.relkind = 'r');

  -- Whoever waits for a table's lock holds up all who come after. So it first lets the transactions end that use the
  -- tables now, however long they take, then asks for the locks briefly, and on a timeout lets go and starts over.
  loop
    select coalesce(array_agg(l.virtualtransaction), '{}'),
           string_agg(distinct coalesce('session ' || l.pid, 'a prepared transaction'), ', ')
      into blockers, blocker_names
      from pg_catalog.pg_locks l join pg_catalog.pg_class c on c.oid = l.relation
     where changes_core and c.relnamespace = to_regnamespace('trunkline') and c.relkind in ('r', 'p', 'v')
       and l.database = (select d.oid from pg_catalog.pg_database d where d.datname = current_database())
       and l.mode not in ('ShareUpdateExclusiveLock', 'SIReadLock') and l.pid is distinct from pg_backend_pid()
       and (blockers is null or l.virtualtransaction = any (blockers));
    if blockers <> '{}' then
      perform pg_sleep(0.02);
    else
      begin
        if changes_core and installed.core_steps > 0 then
          \ir hold_calls.sql
        end if;
        perform set_config('lock_timeout', '100 ms', true);
        -- As the owner, or what is new would belong to the caller, and run with the caller's rights.
        if changes_core then
          perform set_config('role', coalesce(installed.core_owner, callers_role), true);
          \ir trunkline.sql
        end if;
        if changes_pgmq then
          perform set_config('role', coalesce(installed.pgmq_owner, callers_role), true);
          \ir pgmq/pgmq.sql
        end if;
        exit;
      exception when lock_not_available or deadlock_detected then
        blockers := null;
        perform pg_sleep(1);
      end;
    end if;
    if clock_timestamp() > warn_at then
      blocker_names := coalesce(blocker_names, 'a moment in which no transaction uses them');
      if clock_timestamp() > give_up_at then
        raise lock_not_available using
          message = 'Trunkline could not lock its tables within 10 minutes, and changed nothing. It waited for '
                    || blocker_names,
          hint = 'Let the long transactions end, and run this again.';
      end if;
      raise warning 'Trunkline cannot lock its tables to migrate them, and waits for %. The queues go on meanwhile.',
        blocker_names;
      if caller_retries then
        return;
      end if;
      warn_at := clock_timestamp() + interval '30 seconds';
    end if;
  end loop;
  perform set_config('role', callers_role, true), set_config('lock_timeout', callers_lock_timeout, true);

  if exists (select from pg_catalog.pg_publication_tables t where t.schemaname in ('trunkline', 'pgmq')) then
    raise warning 'Trunkline''s tables are published for logical replication, and a subscriber stops at the first '
      'change to one that it lacks. Migrate each subscriber too, and there run ALTER SUBSCRIPTION ... REFRESH '
      'PUBLICATION. If the publication lists its tables, first add the new ones to it.';
  end if;
end $trunkline$;
