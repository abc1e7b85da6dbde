-- Notifications of new messages, sent by trunkline._wake_for_new.

create or replace function pgmq._checked_throttle(throttle_interval_ms int) returns int language plpgsql as $$
begin
  if throttle_interval_ms < 0 then
    raise 'throttle_interval_ms must be non-negative, but is %', throttle_interval_ms;
  end if;
  return coalesce(throttle_interval_ms, 250);
end $$;

-- Clients differ in whether they put a queue's name in lower case, so both channels are told.
create or replace function pgmq.enable_notify_insert(queue_name text, throttle_interval_ms int default 250) returns void
language plpgsql as $$
declare
  every int := pgmq._checked_throttle(throttle_interval_ms);
  q trunkline._queue := pgmq._existing_queue(queue_name);
  channels text[] := array(select distinct format('pgmq.q_%s.INSERT', unnest(array[q.name, lower(q.name)])));
begin
  if exists (select from unnest(channels) c where octet_length(c) > 63) then
    raise 'queue name % is too long for a channel', to_json(q.name) using hint = 'Use a name of at most 49 bytes.';
  end if;
  update trunkline._queue x set notify_channels = channels, notify_every_ms = every where x.id = q.id;
  perform setval(trunkline._sequence('notified', q.id), 0);
end $$;

create or replace view pgmq.notify_insert_throttle as
select q.name::varchar as queue_name, q.notify_every_ms as throttle_interval_ms,
       to_timestamp(coalesce(s.last_value, 0) / 1000.0) as last_notified_at
  from trunkline._queue q
  left join pg_catalog.pg_sequences s on s.schemaname = 'trunkline' and s.sequencename = '_notified_' || q.id
 where q.notify_channels is not null;

create or replace function pgmq.update_notify_insert(queue_name text, throttle_interval_ms int) returns void
language plpgsql as $$
begin
  if (pgmq._existing_queue(queue_name)).notify_channels is null then
    raise 'queue % does not have notifications enabled', to_json(queue_name)
      using hint = 'Call pgmq.enable_notify_insert first.';
  end if;
  perform pgmq.enable_notify_insert(queue_name, throttle_interval_ms);
end $$;

-- The sequence stays, since an open sender may yet use it.
create or replace function pgmq.disable_notify_insert(queue_name text) returns void language plpgsql as $$
begin
  update trunkline._queue q set notify_channels = null, notify_every_ms = null
   where lower(q.name) = lower(queue_name) and q.notify_channels is not null;
end $$;

create or replace function pgmq.list_notify_insert_throttles()
returns table (queue_name text, throttle_interval_ms int, last_notified_at timestamptz) language sql stable as $$
  select * from pgmq.notify_insert_throttle t order by t.queue_name
$$;
