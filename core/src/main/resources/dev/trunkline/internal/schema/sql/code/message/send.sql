-- Sending.

-- A run_at in the past means now: a row stamped earlier would lie behind the floor.
create or replace function trunkline._due_at(stamp timestamptz, delay interval, run_at timestamptz) returns timestamptz
language plpgsql as $$
begin
  if delay is not null and run_at is not null then
    perform trunkline._refuse('both delay and run_at are given', 'Give one of them.');
  elsif run_at > stamp + trunkline._longest() then
    perform trunkline._refuse(format('run_at is too far off: %s', run_at), 'Give a time within 100 years.');
  end if;
  return greatest(run_at, trunkline._after(stamp, trunkline._checked_duration('delay', delay)));
end $$;

create or replace function trunkline.send(
  queue text, body jsonb, headers jsonb default null, delay interval default null, run_at timestamptz default null,
  priority int default 3, key text default null, unique_key text default null)
returns bigint language plpgsql as $$
declare
  q trunkline._queue;
  stamp timestamptz;
  id bigint;
begin
  -- The plain case alone is spelt out here, since each expression and call is set up anew in every transaction.
  select * into q from trunkline._queue x where lower(x.name) = lower(queue);
  if not found or num_nonnulls(delay, run_at, key, unique_key, q.notify_channels) > 0 or priority is distinct from 3 then
    return (select s.id from trunkline.send_batch(queue, array[body], array[headers], delay, run_at, priority,
                                                  array[key], array[unique_key]) s);
  end if;
  stamp := trunkline._stamp(q.id);
  id := trunkline._insert_row(q, 3::smallint, stamp, stamp, trunkline._message_bytes(body, headers), body, headers);
  if trunkline._has_idle_worker(q.id) then
    perform trunkline._wake(q);
  end if;
  return id;
end $$;

-- Ids are given in input order, but the rows are stored in order of unique key, so that two batches cannot deadlock.
create or replace function trunkline._send_with_unique_keys(
  q trunkline._queue, bodies jsonb[], headers jsonb[], keys text[], unique_keys text[], lane smallint,
  stamp timestamptz, due timestamptz) returns table (id bigint, duplicate boolean) language plpgsql as $$
declare
  m trunkline._message;
  n int;
  ids bigint[] := array_fill(null::bigint, array[cardinality(bodies)]);
  duplicates boolean[] := array_fill(false, array[cardinality(bodies)]);
begin
  select q.id, lane, due, stamp, due + q.expire_after into m.queue_id, m.priority, m.due_at, m.enqueued_at, m.expires_at;
  for n, m.id, m.body, m.headers, m.bytes, m.key, m.unique_key in
    select * from (
      select x.n, nextval(trunkline._ids(q)), x.body, x.headers,
             trunkline._message_bytes(x.body, x.headers), trunkline._optional_key('the key', x.key),
             trunkline._optional_key('the unique key', x.unique_key) as unique_key
        from unnest(bodies, headers, keys, unique_keys) with ordinality x (body, headers, key, unique_key, n)) given
     order by given.unique_key collate "C", given.n
  loop
    if m.unique_key is null then
      perform trunkline._insert_unless_taken(m);
      ids[n] := m.id;
    else
      select * into id, duplicate from trunkline._send_unique(q, m);
      ids[n] := id;
      duplicates[n] := duplicate;
    end if;
  end loop;
  return query select unnest(ids), unnest(duplicates);
end $$;

create or replace function trunkline.send_batch(
  queue text, bodies jsonb[], headers jsonb[] default null, delay interval default null,
  run_at timestamptz default null, priority int default 3, keys text[] default null, unique_keys text[] default null)
returns table (id bigint, duplicate boolean) language plpgsql as $$
declare
  q trunkline._queue := trunkline._queue_named(queue);
  lane smallint := trunkline._checked_priority(priority);
  stamp timestamptz := trunkline._stamp(q.id);
  due timestamptz := trunkline._due_at(stamp, delay, run_at);
begin
  if bodies is null then
    perform trunkline._refuse('bodies is null', 'Give an array of JSON values. It may be empty.');
  elsif headers is not null or keys is not null or unique_keys is not null then
    perform trunkline._check_pairs(given.what, given.size, 'bodies', cardinality(bodies))
       from (values ('headers', cardinality(headers)), ('keys', cardinality(keys)),
                    ('unique_keys', cardinality(unique_keys))) given (what, size)
      where given.size is not null;
  end if;
  if num_nonnulls(variadic unique_keys) > 0 then
    return query select * from trunkline._send_with_unique_keys(q, bodies, headers, keys, unique_keys, lane, stamp, due);
  elsif q.packed and coalesce(num_nonnulls(variadic keys), 0) = 0 then
    return query select trunkline._send_packed(q, bodies, headers, lane, stamp, due), false;
  else
    if keys is not null then
      perform trunkline._optional_key('the key', k.key) from unnest(keys) k (key);
    end if;
    return query select unnest(trunkline._insert_rows(q, lane, stamp, due, trunkline._sizes(bodies, headers), bodies,
                                                      headers, keys)), false;
  end if;
  perform trunkline._wake_for_new(q);
end $$;
