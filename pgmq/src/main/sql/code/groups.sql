-- Grouped reads. A message can be read only if all earlier ones of its group are read with it.

-- Locks due messages in a style's order: 'fill' takes a group's all before the next group's, 'turns' one of each in
-- turn, and 'heads' one of each. A group ends at its first message that is invisible, or that another reader has locked.
create or replace function pgmq._pick_grouped(q trunkline._queue, qty int, style text) returns tid[] language plpgsql as $$
declare
  f trunkline._floor := trunkline._floor_of(q.id);
  moment timestamptz := clock_timestamp();
  candidate record;
  place tid;
  chosen tid[] := '{}';
  ended bigint[] := '{}';
begin
  for candidate in
    select g.id, g.head
      from (select m.id, min(m.id) over earlier as head, count(*) over earlier as turn,
                   bool_and(m.visible_at <= moment) over earlier as open
              from trunkline._lanes(f) l, lateral (
                     select one.id, x.visible_at, one.headers ->> 'x-pgmq-group' as name
                       from trunkline._message x, trunkline._messages_in(x.queue_id, x.id) one
                      where x.queue_id = q.id and x.lane = l.lane and (x.visible_at, x.id) >= (l.visible_at, l.id)
                        and x.visible_at is not null  -- or the claim index, which is partial, is not used
                      order by x.visible_at, x.id offset 0) m
            window earlier as (partition by m.name collate "C" order by m.id rows unbounded preceding)) g
     where g.open and g.turn <= case style when 'heads' then 1 else qty end
     order by case style when 'fill' then g.head else g.turn end, g.head, g.id
  loop
    continue when candidate.head = any (ended);
    place := pgmq._lock_if_due(q, candidate.id, moment);
    if place is not null then
      chosen := array_append(chosen, place);
      exit when cardinality(chosen) >= qty;
    else
      ended := array_append(ended, candidate.head);
    end if;
  end loop;
  return chosen;
end $$;

create or replace function pgmq.read_grouped(queue_name text, vt int, qty int) returns setof pgmq.message_record language sql as $$
  select * from pgmq._read(queue_name, 'fill', vt, qty)
$$;

create or replace function pgmq.read_grouped_rr(queue_name text, vt int, qty int) returns setof pgmq.message_record
language sql as $$
  select * from pgmq._read(queue_name, 'turns', vt, qty)
$$;

create or replace function pgmq.read_grouped_head(queue_name text, vt int, qty int) returns setof pgmq.message_record
language sql as $$
  select * from pgmq._read(queue_name, 'heads', vt, qty)
$$;

create or replace function pgmq.read_grouped_with_poll(
  queue_name text, vt int, qty int, max_poll_seconds int default 5, poll_interval_ms int default 100)
returns setof pgmq.message_record language sql as $$
  select * from pgmq._poll(queue_name, 'fill', vt, qty, max_poll_seconds, poll_interval_ms)
$$;

create or replace function pgmq.read_grouped_rr_with_poll(
  queue_name text, vt int, qty int, max_poll_seconds int default 5, poll_interval_ms int default 100)
returns setof pgmq.message_record language sql as $$
  select * from pgmq._poll(queue_name, 'turns', vt, qty, max_poll_seconds, poll_interval_ms)
$$;

create or replace function pgmq.read_grouped_head_with_poll(
  queue_name text, vt int, qty int, max_poll_seconds int default 5, poll_interval_ms int default 100)
returns setof pgmq.message_record language sql as $$
  select * from pgmq._poll(queue_name, 'heads', vt, qty, max_poll_seconds, poll_interval_ms)
$$;

-- Grouped reads use no index of their own, so these only check that the queue is there.
create or replace function pgmq.create_fifo_index(queue_name text) returns void language plpgsql as $$
begin
  perform pgmq._queue(queue_name, false);
end $$;

create or replace function pgmq.create_fifo_indexes_all() returns void language plpgsql as $$
begin
  perform pgmq.create_fifo_index(m.queue_name) from pgmq.meta m;
end $$;
