-- Finding, creating and removing queues.

create or replace function trunkline._queue_named(queue text) returns trunkline._queue language plpgsql stable as $$
declare
  q trunkline._queue;
begin
  select * into q from trunkline._queue x where lower(x.name) = lower(queue);
  if not found then
    raise undefined_table using
      message = format('queue %s does not exist', coalesce(to_json(queue)::text, 'null')),
      hint = 'Check the name, or create the queue first.';
  end if;
  return q;
end $$;

-- For receiving and settling, which rely on each statement seeing all that has been committed.
create or replace function trunkline._queue_to_work(queue text) returns trunkline._queue language plpgsql stable as $$
begin
  if current_setting('transaction_isolation') <> 'read committed' then
    raise invalid_transaction_state using
      message = format('this call needs READ COMMITTED, but the transaction is %s',
                       upper(current_setting('transaction_isolation'))),
      hint = 'Begin with BEGIN ISOLATION LEVEL READ COMMITTED. Only sends work at every level.';
  end if;
  return trunkline._queue_named(queue);
end $$;

-- Each queue has the sequences 'ids' and 'wakes', and may have 'notified' (see wake.sql).
create or replace function trunkline._sequence(purpose text, queue_id int) returns regclass language sql stable as $$
  select ('trunkline._' || purpose || '_' || queue_id::text)::regclass
$$;

-- By a trigger, so that a queue which comes from a data-only restore has them too.
create or replace function trunkline._create_sequences() returns trigger language plpgsql as $$
begin
  if tg_op = 'INSERT' then
    execute format('create sequence trunkline._ids_%s increment %s', new.id, case when new.packed then 1024 else 1 end);
    execute format('create sequence trunkline._wakes_%s', new.id);
  end if;
  if new.notify_channels is not null and to_regclass('trunkline._notified_' || new.id) is null then
    execute format('create sequence trunkline._notified_%s minvalue 0', new.id);
  end if;
  return null;
end $$;

create or replace trigger _create_sequences after insert or update of notify_channels on trunkline._queue
for each row execute function trunkline._create_sequences();

-- The queue's stored name if it exists with these settings, else null. Lets a role that may only send open a queue.
create or replace function trunkline._queue_with(queue text, settings jsonb) returns text language sql as $$
  select q.name from trunkline._queue q
   where lower(q.name) = lower(queue)
     and case when lower(q.name) = lower(queue) then trunkline._with_settings(q, settings) = q end
$$;

create or replace function trunkline.create_queue(queue text, settings jsonb default '{}') returns void language plpgsql as $$
declare
  q trunkline._queue;
begin
  perform trunkline._checked_name('queue', queue);
  if trunkline._queue_with(queue, settings) is not null then
    return;
  end if;

  loop
    select * into q from trunkline._queue x where lower(x.name) = lower(queue) for no key update;
    if found then
      q := trunkline._with_settings(q, settings);
      perform trunkline._store_settings(q);
      -- A limit may have been raised. Maintenance sees to any further keys.
      if current_setting('transaction_isolation') = 'read committed' and settings ? 'max_per_key' then
        perform trunkline._sweep_keys(q, null);
      end if;
      perform trunkline._wake(q);
      return;
    end if;
    q := trunkline._with_settings(q, settings);
    q.id := nextval(pg_get_serial_sequence('trunkline._queue', 'id'));
    q.name := queue;
    q.paused := false;
    q.created_at := clock_timestamp();
    insert into trunkline._queue overriding system value values (q.*) on conflict do nothing;
    exit when found;
  end loop;
  insert into trunkline._upkeep (queue_id) values (q.id);
end $$;

create or replace function trunkline.purge(queue text) returns bigint language plpgsql as $$
declare
  q trunkline._queue := trunkline._queue_to_work(queue);
  newest bigint := (select x.id + x.members - 1 from trunkline._message x
                     where x.queue_id = q.id order by x.id desc limit 1);
  after bigint := 0;
  places tid[];
  messages bigint;
  purged bigint := 0;
  keyed boolean := false;
begin
  loop
    select array_agg(m.ctid), max(m.id), coalesce(sum(m.members) filter (where not m.cancelled), 0),
           keyed or count(m.key) > 0
      into places, after, messages, keyed
      from (select x.ctid, x.id, x.members, x.cancelled, x.key from trunkline._message x
             where x.queue_id = q.id and x.id > after and x.id <= newest order by x.id limit 10000 for update) m;
    exit when places is null;
    delete from trunkline._message m where m.ctid = any (places);
    purged := purged + messages;
  end loop;
  -- Only now, since whoever holds a key's lock may not wait for a row. Later messages may be parked behind these.
  if keyed then
    perform pg_advisory_xact_lock(trunkline._keys_lock(q.id), n) from generate_series(0, 255) n;
    perform trunkline._sweep_keys(q, null);
  end if;
  return purged;
end $$;

create or replace function trunkline.drop_queue(queue text) returns boolean language plpgsql as $$
declare
  q trunkline._queue;
begin
  select * into q from trunkline._queue x where lower(x.name) = lower(queue) for no key update;
  if not found then
    return false;
  end if;
  -- Waits for open senders, which hold a lock on the sequence, so that they leave no row behind.
  execute format('drop sequence trunkline._ids_%s', q.id);
  perform trunkline.purge(queue);
  delete from trunkline._dead_letter d where d.queue_id = q.id;
  delete from trunkline._once o where o.queue_id = q.id;
  delete from trunkline._unique u where u.queue_id = q.id;
  delete from trunkline._rate r where r.queue_id = q.id;
  delete from trunkline._archive a where a.queue_id = q.id;
  delete from trunkline._queue x where x.id = q.id;
  delete from trunkline._floor f where f.queue_id = q.id;
  execute format('drop sequence trunkline._wakes_%s', q.id);
  if to_regclass('trunkline._notified_' || q.id) is not null then
    execute format('drop sequence trunkline._notified_%s', q.id);
  end if;
  return true;
end $$;
