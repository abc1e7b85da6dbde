-- Sending.

-- A run_at in the past means now: a row stamped earlier would lie behind the floor.
create function trunkline._due_at(stamp timestamptz, delay interval, run_at timestamptz) returns timestamptz
language plpgsql as $$
begin
  if delay is not null and run_at is not null then
    perform trunkline._refuse('both delay and run_at are given', 'Give one of them.');
  elsif run_at > stamp + interval '100 years' then
    perform trunkline._refuse(format('run_at is too far off: %s', run_at), 'Give a time within 100 years.');
  end if;
  return greatest(run_at, trunkline._after(stamp, trunkline._checked_duration('delay', delay)));
end $$;

create function trunkline.send(
  queue text, body jsonb, headers jsonb default null, delay interval default null, run_at timestamptz default null,
  priority int default 3)
returns bigint language plpgsql as $$
declare
  q trunkline._queue := trunkline._queue_named(queue);
  stamp timestamptz := trunkline._stamp(q.id);
  due timestamptz := case when delay is null and run_at is null then stamp
                          else trunkline._due_at(stamp, delay, run_at) end;
  lane smallint := case when priority = 3 then 3 else trunkline._checked_priority(priority) end;
  id bigint := nextval(trunkline._sequence('ids', q.id));
begin
  insert into trunkline._message (queue_id, id, lane, priority, visible_at, due_at, enqueued_at, bytes, body, headers)
  values (q.id, id, lane, lane, due, due, stamp, trunkline._message_bytes(body, headers), body, headers);
  if trunkline._has_idle_worker(q.id) then
    perform trunkline._wake(q);
  end if;
  return id;
end $$;

create function trunkline.send_batch(
  queue text, bodies jsonb[], headers jsonb[] default null, delay interval default null,
  run_at timestamptz default null, priority int default 3)
returns table (id bigint, duplicate boolean) language plpgsql as $$
declare
  q trunkline._queue := trunkline._queue_named(queue);
  lane smallint := trunkline._checked_priority(priority);
  ids regclass := trunkline._sequence('ids', q.id);
  stamp timestamptz := trunkline._stamp(q.id);
  due timestamptz := trunkline._due_at(stamp, delay, run_at);
begin
  if bodies is null then
    perform trunkline._refuse('bodies is null', 'Give an array of JSON values. It may be empty.');
  elsif headers is not null then
    perform trunkline._check_pairs('headers', cardinality(headers), 'bodies', cardinality(bodies));
  end if;
  if q.packed then
    return query select trunkline._send_packed(q, bodies, headers, lane, stamp, due), false;
  else
    return query
      insert into trunkline._message as m
             (queue_id, id, lane, priority, visible_at, due_at, enqueued_at, bytes, body, headers)
      select q.id, nextval(ids), lane, lane, due, due, stamp, trunkline._message_bytes(x.body, x.headers),
             x.body, x.headers
        from (select unnest(bodies) as body, unnest(headers) as headers) x
      returning m.id, false;
  end if;
  perform trunkline._wake(q);
end $$;
