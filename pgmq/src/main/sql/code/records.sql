-- PGMQ's interface over Trunkline's queues. Clients call by name and scan by position, so names and orders are fixed.
-- A name that begins with an underscore is internal. What returns void is PL/pgSQL, since SQL would answer null.

create or replace view pgmq.meta as
select q.name::varchar as queue_name, coalesce(k.is_partitioned, false) as is_partitioned,
       coalesce(k.is_unlogged, false) as is_unlogged, q.created_at
  from trunkline._queue q left join pgmq._kind k on k.queue_id = q.id;

-- A message that waits for its key has no time yet.
create or replace function pgmq._record(m trunkline._message) returns pgmq.message_record language sql stable as $$
  select m.id, m.attempt, m.enqueued_at, m.claimed_at, coalesce(m.visible_at, 'infinity'),
         trunkline._json(m.body, trunkline._body_text(m)), m.headers
$$;

create or replace function pgmq._missing(what text) returns timestamptz language plpgsql as $$
begin
  raise not_null_violation using message = what || ' is null', hint = 'Give a number of seconds or a time. 0 is now.';
end $$;

create or replace function pgmq._in(seconds int) returns timestamptz language sql as $$
  select clock_timestamp() + seconds * interval '1 second'
$$;
