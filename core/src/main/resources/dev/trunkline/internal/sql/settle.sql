-- Ending an attempt: acknowledge, fail, release or cancel.
-- Each first locks its rows, in order of id so that nothing deadlocks, and then changes them by ctid. A join by id,
-- or id = ANY, can be planned as a scan of the whole queue while the table is empty; a LATERAL look-up cannot.

-- Deletes rows that the caller has locked, and returns their ids.
create function trunkline._remove(q trunkline._queue, places tid[]) returns bigint[] language plpgsql as $$
declare
  removed bigint[];
begin
  with gone as (delete from trunkline._message m where m.ctid = any (places) returning m.id)
  select array_agg(gone.id) into removed from gone;
  return removed;
end $$;

-- Locks the rows that these tokens still hold, and returns where each is stored and where it stands in ids.
-- The holder of a cancelled message is refused, and since it has now let go, the message is removed.
create function trunkline._lock_held(q trunkline._queue, ids bigint[], tokens bigint[],
                                     out places tid[], out indexes int[]) language plpgsql as $$
declare
  cancelled tid[];
begin
  if cardinality(ids) is distinct from cardinality(tokens) then
    perform trunkline._check_pairs('tokens', cardinality(tokens), 'ids', cardinality(ids));
  end if;
  select array_agg(m.ctid) filter (where not m.cancelled), array_agg(given.n) filter (where not m.cancelled),
         array_agg(m.ctid) filter (where m.cancelled)
    into places, indexes, cancelled
    from (select distinct on (id, token) * from unnest(ids, tokens) with ordinality u (id, token, n)
           order by id, token) given,
         lateral (select x.ctid, x.cancelled from trunkline._message x
                   where x.queue_id = q.id and x.id = given.id and x.token = given.token for update) m;
  if cancelled is not null then
    perform trunkline._remove(q, cancelled);
  end if;
end $$;

create function trunkline._ack(queue text, ids bigint[], tokens bigint[]) returns bigint[] language plpgsql as $$
declare
  q trunkline._queue := trunkline._queue_to_work(queue);
begin
  return trunkline._remove(q, (trunkline._lock_held(q, ids, tokens)).places);
end $$;

create function trunkline.ack_batch(queue text, ids bigint[], tokens bigint[]) returns setof bigint
language plpgsql as $$
begin
  return query select unnest(trunkline._ack(queue, ids, tokens));
end $$;

create function trunkline.ack(queue text, id bigint, token bigint) returns boolean language plpgsql as $$
begin
  return trunkline._ack(queue, array[id], array[token]) is not null;
end $$;

-- Between half of backoff_min * 2^attempt and all of it, and within the two settings.
create function trunkline._backoff(q trunkline._queue, attempt int) returns interval language sql as $$
  select greatest(q.backoff_min, make_interval(secs => (0.5 + random() / 2) * least(
           date_part('epoch', q.backoff_max), date_part('epoch', q.backoff_min) * 2 ^ least(attempt, 64))))
$$;

-- The arrays go together, element by element.
create function trunkline._fail_batch(queue text, ids bigint[], tokens bigint[], errors text[], retry_ins interval[],
                                      permanents boolean[]) returns int language plpgsql as $$
#variable_conflict use_variable
declare
  q trunkline._queue := trunkline._queue_to_work(queue);
  held record;
  stamp timestamptz;
  dead tid[];
  reasons text[];
begin
  perform trunkline._checked_duration('retry_in', r) from unnest(retry_ins) r;
  held := trunkline._lock_held(q, ids, tokens);
  if held.places is null then
    return 0;
  end if;
  stamp := trunkline._stamp(q.id);
  with failed as materialized (
    select h.place, errors[h.n] as error, coalesce(permanents[h.n] or m.attempt >= q.max_attempts, false) as final,
           trunkline._after(stamp, coalesce(retry_ins[h.n], trunkline._backoff(q, m.attempt))) as due
      from unnest(held.places, held.indexes) h (place, n) join trunkline._message m on m.ctid = h.place
  ), retried as (
    update trunkline._message m
       set lane = m.priority, visible_at = failed.due, due_at = failed.due, token = null, holder = null,
           errors = trunkline._with_error(m.errors, m.attempt, failed.error)
      from failed
     where m.ctid = failed.place and not failed.final)
  select array_agg(failed.place), array_agg(failed.error) into dead, reasons from failed where failed.final;
  if dead is not null then
    perform trunkline._bury(q, dead, reasons);
  end if;
  perform trunkline._wake(q);
  return cardinality(held.places);
end $$;

create function trunkline.fail(queue text, id bigint, token bigint, error text, retry_in interval default null,
                               permanent boolean default false) returns boolean language plpgsql as $$
begin
  return trunkline._fail_batch(queue, array[id], array[token], array[error], array[retry_in], array[permanent]) > 0;
end $$;

create function trunkline._release_batch(queue text, ids bigint[], tokens bigint[], delay interval) returns int
language plpgsql as $$
declare
  q trunkline._queue := trunkline._queue_to_work(queue);
  checked_delay interval := trunkline._checked_duration('delay', delay);
  held tid[] := (trunkline._lock_held(q, ids, tokens)).places;
  due timestamptz;
begin
  if held is null then
    return 0;
  end if;
  due := trunkline._after(trunkline._stamp(q.id), checked_delay);
  update trunkline._message m
     set lane = m.priority, visible_at = due, due_at = due, token = null, holder = null, attempt = m.attempt - 1
   where m.ctid = any (held);
  perform trunkline._wake(q);
  return cardinality(held);
end $$;

create function trunkline.release(queue text, id bigint, token bigint, delay interval default null) returns boolean
language plpgsql as $$
begin
  return trunkline._release_batch(queue, array[id], array[token], delay) > 0;
end $$;

create function trunkline.cancel(queue text, id bigint) returns boolean language plpgsql as $$
#variable_conflict use_variable
declare
  q trunkline._queue := trunkline._queue_to_work(queue);
  place tid;
  leased boolean;
begin
  select m.ctid, m.lane = 0 and m.visible_at > clock_timestamp() into place, leased
    from trunkline._message m where m.queue_id = q.id and m.id = id and not m.cancelled for update;
  if not found then
    return false;
  elsif not leased then
    perform trunkline._remove(q, array[place]);
    return true;
  end if;
  update trunkline._message m set cancelled = true where m.ctid = place;
  if trunkline._may_notify() then
    perform pg_notify('trunkline_cancel', q.name);
  end if;
  return true;
end $$;
