-- Wake-ups. NOTIFY takes a cluster-wide lock at commit, which ends group commit, so it is sent only to idle workers.
--
-- A worker that says that it is idle gives its queue 4 wake-ups, and each transaction that notifies takes one. More
-- than 1, so that a sender that stays open or rolls back does not silence the others.
--
-- The counts are kept in sequences, which are outside transactions and leave no dead rows. Each relation costs a dump
-- a lock, so 20 queues share one, with 3 bits each. A change that races another's may be lost, which costs a poll.

create or replace function trunkline._may_notify() returns boolean language sql stable as $$
  select coalesce(nullif(current_setting('trunkline.notify', true), '')::boolean, true)
$$;

create or replace function trunkline._wake_ups_left(queue_id int) returns bigint language sql as $$
  select (coalesce(pg_sequence_last_value(trunkline._sequence('wake_ups', queue_id / 20)), 0) >> queue_id % 20 * 3) & 7
$$;

create or replace function trunkline._set_wake_ups(queue_id int, wake_ups bigint) returns void language plpgsql as $$
declare
  counts regclass := trunkline._sequence('wake_ups', queue_id / 20);
  shift int := queue_id % 20 * 3;
begin
  perform setval(counts, coalesce(pg_sequence_last_value(counts), 0) & ~(7::bigint << shift) | (wake_ups << shift));
end $$;

create or replace function trunkline._has_idle_worker(queue_id int) returns boolean language sql as $$
  select trunkline._wake_ups_left(queue_id) > 0
$$;

create or replace function trunkline._wake(q trunkline._queue) returns void language plpgsql as $$
declare
  wake_ups bigint := trunkline._wake_ups_left(q.id);
  woken text;
begin
  if wake_ups > 0 then
    woken := coalesce(nullif(current_setting('trunkline.woken', true), ''), ',');
    if trunkline._may_notify() and strpos(woken, ',' || q.id || ',') = 0 then
      perform trunkline._set_wake_ups(q.id, wake_ups - 1), set_config('trunkline.woken', woken || q.id || ',', true),
              pg_notify('trunkline', q.name);
    end if;
  end if;
end $$;

-- The sequence is made here and not with the queue, since this transaction is sure to be brief.
create or replace function trunkline._ask_for_wake_ups(queue_id int) returns void language plpgsql as $$
begin
  if trunkline._sequence('wake_ups', queue_id / 20) is null then
    if not pg_try_advisory_xact_lock(trunkline._sequence_lock(), queue_id / 20) then
      return;
    end if;
    execute format('create sequence if not exists trunkline._wake_ups_%s minvalue 0', queue_id / 20);
    -- So that a role that could dump the queue still can.
    perform trunkline._copy_grants(c.relacl, 'sequence trunkline._wake_ups_' || queue_id / 20)
       from pg_class c where c.oid = trunkline._sequence('ids', queue_id);
  end if;
  perform trunkline._set_wake_ups(queue_id, 4);
end $$;

-- Listeners that never say when they are idle, as PGMQ's clients, have channels of their own. The 'notified' sequence
-- holds the time of the last notification in milliseconds, so that throttling makes no sender wait for another.
create or replace function trunkline._wake_for_new(q trunkline._queue) returns void language plpgsql as $$
declare
  now_ms bigint;
begin
  if trunkline._has_idle_worker(q.id) then
    perform trunkline._wake(q);
  end if;
  if q.notify_channels is not null then
    now_ms := date_part('epoch', clock_timestamp()) * 1000;
    if trunkline._may_notify() and abs(now_ms - coalesce(pg_sequence_last_value(trunkline._sequence('notified', q.id)), 0))
                                   >= q.notify_every_ms then
      perform setval(trunkline._sequence('notified', q.id), now_ms), pg_notify(unnest(q.notify_channels), '');
    end if;
  end if;
end $$;

-- For idle workers: how soon each queue has something to claim, or null if not within its horizon.
-- A listening worker is notified of whatever arrives meanwhile. Runs in a transaction of its own.
create or replace function trunkline._watch(queues text[], horizons_ms int[], listening boolean)
returns table (queue text, due_in_ms double precision) language plpgsql as $$
declare
  q trunkline._queue;
  f trunkline._floor;
  started timestamptz;
  due timestamptz;
begin
  -- Nothing written here is missed after a crash.
  perform set_config('synchronous_commit', 'off', true);
  for i in 1..cardinality(queues) loop
    queue := queues[i];
    select * into q from trunkline._queue x where lower(x.name) = lower(queue);
    continue when not found;
    f := trunkline._floor_for_claims(q.id);
    started := clock_timestamp();
    select min(head.visible_at) into due
      from trunkline._lanes(f) l, lateral (
        select m.visible_at from trunkline._message m
         where m.queue_id = q.id and m.lane = l.lane and (m.visible_at, m.id) >= (l.visible_at, l.id)
           and m.visible_at <= started + horizons_ms[i] * interval '1 ms'
         order by m.visible_at, m.id limit 1) head;
    if trunkline._floor_is_stale(f, started, clock_timestamp(), busy => false) then
      perform trunkline._raise_floor(q.id, from_scratch => false);
    end if;
    if due is not null and trunkline._is_limited(q) then
      due := greatest(due, trunkline._opens_at(q, started));
      due := case when due <= started + horizons_ms[i] * interval '1 ms' then due end;
    end if;
    due_in_ms := date_part('epoch', due - started) * 1000;
    -- Also when something is due: another worker may take that, and leave this one idle.
    if listening and trunkline._wake_ups_left(q.id) < 3 then
      perform trunkline._ask_for_wake_ups(q.id);
    end if;
    return next;
  end loop;
end $$;
