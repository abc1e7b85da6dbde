-- A queue's sequences: 'ids', and 'notified' if it has channels of its own (see wake.sql).
--
-- Logical replication and a data-only restore bring rows but no sequences. So the rows are the truth, and a sequence
-- that is missing, unused or behind them is repaired before it gives an id.
--
-- Using the 'ids' sequence locks it until the commit, which is how drop_queue waits for open senders. It does not drop
-- the sequence, on which a sender that is waiting would fail obscurely, but retires it: unused again, and marked CYCLE.

-- Null if there is none.
create or replace function trunkline._sequence(purpose text, queue_id int) returns regclass language sql stable as $$
  select to_regclass('trunkline._' || purpose || '_' || queue_id::text)
$$;

create or replace function trunkline._create_sequences() returns trigger language plpgsql as $$
begin
  if tg_op = 'INSERT' and trunkline._sequence('ids', new.id) is not null then
    execute format('drop sequence trunkline._ids_%s', new.id);  -- of a former queue, in a copy of the schema
  end if;
  if trunkline._sequence('ids', new.id) is null then
    execute format('create sequence if not exists trunkline._ids_%s', new.id);
  end if;
  if new.notify_channels is not null and trunkline._sequence('notified', new.id) is null then
    execute format('create sequence if not exists trunkline._notified_%s minvalue 0', new.id);
  end if;
  return null;
end $$;

create or replace trigger _create_sequences after insert or update of name, notify_channels on trunkline._queue
for each row execute function trunkline._create_sequences();

-- Sets a sequence to this value unless it is there already, and returns whether it had to.
create or replace function trunkline._advance(sequence regclass, target bigint) returns boolean language plpgsql as $$
declare
  behind boolean := target > coalesce(pg_sequence_last_value(sequence), 0);
begin
  if behind then
    begin
      -- Or the slower of two would set it back.
      perform pg_advisory_xact_lock(trunkline._sequence_lock(), sequence::oid::int);
      perform setval(sequence, target) where target > coalesce(pg_sequence_last_value(sequence), 0);
      -- Gives up the lock now, and not at the commit. The value stays.
      raise no_data_found;
    exception when no_data_found then
      null;
    end;
  end if;
  return coalesce(behind, false);
end $$;

-- Returns the queue's 'ids' sequence, set past every id that the queue is known to have had. Null if it was dropped.
create or replace function trunkline._repair_ids(q trunkline._queue) returns regclass language plpgsql
set enable_seqscan = off set enable_bitmapscan = off set enable_sort = off as $$
declare
  ids regclass := trunkline._sequence('ids', q.id);
  used bigint;
  known bigint;
begin
  if ids is null or q.notify_channels is not null and trunkline._sequence('notified', q.id) is null then
    begin
      -- The queue's triggers make what it lacks.
      update trunkline._queue x set name = x.name where x.id = q.id;
    exception when serialization_failure then
      null;  -- It was dropped, or another has just done this.
    end;
    ids := trunkline._sequence('ids', q.id);
  end if;
  used := coalesce(pg_sequence_last_value(ids), 0);
  if ids is null or (pg_sequence_parameters(ids)).cycle_option then
    return null;
  end if;
  known := greatest(
    (select u.last_id from trunkline._upkeep u where u.queue_id = q.id),
    trunkline._highest_live_id(q.id, used),
    (select d.id from trunkline._dead_letter d where d.queue_id = q.id and d.id > used order by d.id desc limit 1),
    case when used = 0 or q.archive_for is not null then
      (select a.id from trunkline._archive a where a.queue_id = q.id and a.id > used order by a.id desc limit 1) end);
  if trunkline._advance(ids, known) then
    -- The tokens were lost with the ids, and former holders may still have theirs.
    perform trunkline._advance('trunkline._tokens', (date_part('epoch', clock_timestamp()) * 1e6)::bigint);
  end if;
  return ids;
end $$;

-- The sequence to take ids from, or null if the queue was dropped. Holds off drop_queue until the commit.
create or replace function trunkline._ids_unless_dropped(q trunkline._queue) returns regclass language sql as $$
  select case when pg_sequence_last_value(trunkline._sequence('ids', q.id)) is not null
              then trunkline._sequence('ids', q.id) else trunkline._repair_ids(q) end
$$;

create or replace function trunkline._no_such_queue(queue text) returns regclass language plpgsql as $$
begin
  raise undefined_table using
    message = format('queue %s does not exist', coalesce(to_json(queue)::text, 'null')),
    hint = 'Check the name, or create the queue first.';
end $$;

-- For whatever adds a row to a queue.
create or replace function trunkline._ids(q trunkline._queue) returns regclass language sql as $$
  select coalesce(trunkline._ids_unless_dropped(q), trunkline._no_such_queue(q.name))
$$;

-- Batches take turns at this, so that each gets consecutive ids unless single sends come between.
create or replace function trunkline._next_ids(q trunkline._queue, count int) returns bigint[] language plpgsql as $$
declare
  id_sequence regclass := trunkline._ids(q);
  ids bigint[];
begin
  begin
    perform pg_advisory_xact_lock(trunkline._ids_lock(), q.id);
    ids := array(select nextval(id_sequence) from (select generate_series(1, count)) n);
    -- Gives up the lock now, and not at the commit.
    raise no_data_found;
  exception when no_data_found then
    return ids;
  end;
end $$;

create or replace function trunkline._retire_sequences(q trunkline._queue) returns void language plpgsql as $$
begin
  if trunkline._sequence('ids', q.id) is not null then
    execute format('alter sequence trunkline._ids_%s restart cycle', q.id);
  end if;
  if trunkline._sequence('notified', q.id) is not null then
    execute format('drop sequence trunkline._notified_%s', q.id);
  end if;
end $$;

-- Drops a few of the sequences that nothing uses: those retired by earlier transactions, version 1's 'wakes', and
-- if asked, those for the wake-ups of 20 queues that have all come and gone. Returns true if there may be more.
create or replace function trunkline._drop_unused_sequences(with_wake_ups boolean) returns boolean language plpgsql
set lock_timeout = '1 ms' set enable_seqscan = on set enable_hashjoin = on as $$
declare
  most constant int := 20;
  unused regclass[] := array(
    select c.oid from pg_sequence s join pg_class c on c.oid = s.seqrelid
     where s.seqcycle and age(s.xmin) > 0 and c.relnamespace = 'trunkline'::regnamespace
    union all
    select c.oid from pg_class c, substring(c.relname from '^_wake_ups_([0-9]+)$') block
     where c.relname ~ '^_wake(s|_ups)_[0-9]+$' and c.relnamespace = 'trunkline'::regnamespace
       and (block is null
            or with_wake_ups and block::int < pg_sequence_last_value('trunkline._queue_id_seq') / 20
               and not exists (select from trunkline._queue q
                                where q.id between block::int * 20 and block::int * 20 + 19 offset 0))
     limit most);
  sequence regclass;
  dropped int := 0;
begin
  if unused = '{}' then
    return false;
  -- A dump locks the tables at its start, and would fail on coming to a sequence that has gone since.
  elsif exists (select from pg_locks l
                 where l.relation = 'trunkline._version'::regclass and l.pid <> pg_backend_pid()
                   and l.database = (select d.oid from pg_database d where d.datname = current_database())) then
    return false;
  end if;
  foreach sequence in array unused loop
    begin
      execute format('drop sequence %s', sequence);
      dropped := dropped + 1;
    exception when lock_not_available or undefined_table or syntax_error then
      null;  -- It is in use, or another has dropped it.
    end;
  end loop;
  return dropped = most;
end $$;
