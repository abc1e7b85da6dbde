-- Ending an attempt: acknowledge, fail, release or cancel.
-- Each locks its rows in order of id, so that nothing deadlocks. A join by id, or id = ANY, can be planned as a scan
-- of the whole queue while the table is empty; a LATERAL look-up cannot, nor a join with _id_ranges.

-- Takes the key of each row that is gone, and whether it had been admitted.
create or replace function trunkline._after_removing_keyed(q trunkline._queue, keys text[], admitted boolean[]) returns void
language plpgsql as $$
begin
  perform trunkline._wake_keys(q, array_agg(k.key), had_turn => array_agg(k.admitted))
     from (select u.key, bool_or(u.admitted) as admitted from unnest(keys, admitted) u (key, admitted) group by 1) k;
end $$;

-- Deletes rows that the caller has locked, and lets in what waited for them.
create or replace function trunkline._remove(q trunkline._queue, places tid[]) returns void language plpgsql as $$
declare
  keys text[];
  admitted boolean[];
begin
  with gone as (delete from trunkline._message m where m.ctid = any (places) returning m.key, m.admitted)
  select array_agg(gone.key), array_agg(gone.admitted) into keys, admitted from gone where gone.key is not null;
  if keys is not null then
    perform trunkline._after_removing_keyed(q, keys, admitted);
  end if;
  if q.max_leased is not null then
    perform trunkline._wake(q);
  end if;
end $$;

-- Locks the rows that these tokens still hold. Returns where each is stored and where it stands in ids, and the ids
-- of all their messages. The holder of a cancelled message is refused, and since it has now let go, that is removed.
create or replace function trunkline._lock_held(q trunkline._queue, ids bigint[], tokens bigint[], keep_packs boolean,
                                     out places tid[], out indexes int[], out held_ids bigint[])
language plpgsql as $$
declare
  let_go tid[];
begin
  if cardinality(ids) is distinct from cardinality(tokens) then
    perform trunkline._check_pairs('tokens', cardinality(tokens), 'ids', cardinality(ids));
  end if;
  if q.packed then
    select array_agg(m.place) filter (where not m.cancelled), array_agg(m.n) filter (where not m.cancelled),
           array_agg(m.place) filter (where m.cancelled)
      into places, indexes, let_go
      from trunkline._lock_packs(q, ids, tokens, keep_packs, skip_locked => false) m;
    held_ids := nullif(array(
      select generate_series(m.id, m.id + m.members - 1) from trunkline._message m where m.ctid = any (places)), '{}');
  else
    select array_agg(m.ctid) filter (where not m.cancelled), array_agg(given.n) filter (where not m.cancelled),
           array_agg(given.id) filter (where not m.cancelled), array_agg(m.ctid) filter (where m.cancelled)
      into places, indexes, held_ids, let_go
      from (select distinct on (id, token) * from unnest(ids, tokens) with ordinality u (id, token, n)
             order by id, token) given,
           lateral (select x.ctid, x.cancelled from trunkline._message x
                     where x.queue_id = q.id and x.id = given.id and x.token = given.token for update) m;
  end if;
  if let_go is not null then
    -- All at once, as the caller may go on to remove the others.
    perform trunkline._lock_keys(q.id, array(select m.key from trunkline._message m
                                              where m.ctid = any (places || let_go)));
    perform trunkline._remove(q, let_go);
  end if;
end $$;

-- Ranges of consecutive ids under one token, in order. A claim's ids are mostly one, and so take one index scan.
-- Join by queue_id = ANY (queue): a plain = would let the planner read the whole index, for its order.
create or replace function trunkline._id_ranges(queue_id int, ids bigint[], tokens bigint[])
returns table (queue int[], first bigint, last bigint, token bigint) language sql immutable as $$
  select array[min(queue_id)], min(x.id), max(x.id), x.token
    from (select u.id, u.token, u.id - dense_rank() over (partition by u.token order by u.id) as range
            from (select unnest(ids) as id, unnest(tokens) as token) u where u.id > 0) x
   group by x.token, x.range order by 2
$$;

-- Whether an acknowledgement on this queue is a DELETE and no more, unless the message has a key.
create or replace function trunkline._acks_plainly(q trunkline._queue) returns boolean language sql immutable as $$
  select not q.packed and q.archive_for is null and q.max_leased is null
$$;

-- Returns the ids that were held, or null if none was. The archived ones are kept whatever the queue's setting.
create or replace function trunkline._ack(queue text, ids bigint[], tokens bigint[], archived bigint[] default null)
returns bigint[] language plpgsql as $$
declare
  q trunkline._queue := trunkline._queue_to_work(queue);
  held record;
begin
  if trunkline._acks_plainly(q) and coalesce(archived, '{}') = '{}' and cardinality(ids) = cardinality(tokens) then
    with gone as (
      delete from trunkline._message m using trunkline._id_ranges(q.id, ids, tokens) s
       where m.queue_id = any (s.queue) and m.id between s.first and s.last and m.token = s.token
      returning m.id, m.key, m.cancelled)
    select array_agg(gone.id) filter (where not gone.cancelled) as held_ids,
           array_agg(gone.key) filter (where gone.key is not null) as keys
      into held from gone;
    if held.keys is not null then
      perform trunkline._after_removing_keyed(q, held.keys, array_fill(true, array[cardinality(held.keys)]));
    end if;
  else
    held := trunkline._lock_held(q, ids, tokens, keep_packs => true);
    if q.archive_for is not null or archived <> '{}' then
      perform trunkline._keep(q, held.places, chosen => case when q.archive_for is null then archived end);
    end if;
    perform trunkline._remove(q, held.places);
  end if;
  return held.held_ids;
end $$;

create or replace function trunkline.ack_batch(queue text, ids bigint[], tokens bigint[]) returns setof bigint
language plpgsql as $$
begin
  return query select unnest(trunkline._ack(queue, ids, tokens));
end $$;

create or replace function trunkline.ack(queue text, id bigint, token bigint) returns boolean language plpgsql as $$
declare
  q trunkline._queue := trunkline._queue_to_work(queue);
begin
  if trunkline._acks_plainly(q) then
    delete from trunkline._message m
     where m.queue_id = q.id and m.id = ack.id and m.token = ack.token and m.key is null and not m.cancelled;
  end if;
  return found or trunkline._ack(queue, array[id], array[token]) is not null;
end $$;

-- Between half of backoff_min * 2^attempt and all of it, and within the two settings.
create or replace function trunkline._backoff(q trunkline._queue, attempt int) returns interval language sql as $$
  select greatest(q.backoff_min, make_interval(secs => (0.5 + random() / 2) * least(
           date_part('epoch', q.backoff_max), date_part('epoch', q.backoff_min) * 2 ^ least(attempt, 64))))
$$;

-- The arrays go together, element by element. Returns how many were still held, and how many of those died.
create or replace function trunkline._fail_messages(
  queue text, ids bigint[], tokens bigint[], errors text[], retry_ins interval[], permanents boolean[],
  out still_held int, out died int) language plpgsql as $$
#variable_conflict use_variable
declare
  q trunkline._queue := trunkline._queue_to_work(queue);
  held record;
  stamp timestamptz;
  dead tid[];
  reasons text[];
begin
  perform trunkline._checked_duration('retry_in', r) from unnest(retry_ins) r;
  held := trunkline._lock_held(q, ids, tokens, keep_packs => false);
  still_held := coalesce(cardinality(held.places), 0);
  died := 0;
  if still_held = 0 then
    return;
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
    died := trunkline._make_dead_letters(q, dead, reasons);
  end if;
  perform trunkline._wake(q);
end $$;

create or replace function trunkline.fail(queue text, id bigint, token bigint, error text, retry_in interval default null,
                               permanent boolean default false) returns boolean language plpgsql as $$
begin
  return (trunkline._fail_messages(queue, array[id], array[token], array[error], array[retry_in],
                                   array[permanent])).still_held > 0;
end $$;

create or replace function trunkline._release_batch(queue text, ids bigint[], tokens bigint[], delay interval) returns int
language plpgsql as $$
declare
  q trunkline._queue := trunkline._queue_to_work(queue);
  checked_delay interval := trunkline._checked_duration('delay', delay);
  held record := trunkline._lock_held(q, ids, tokens, keep_packs => true);
  due timestamptz;
begin
  if held.places is null then
    return 0;
  end if;
  due := trunkline._after(trunkline._stamp(q.id), checked_delay);
  update trunkline._message m
     set lane = m.priority, visible_at = due, due_at = due, token = null, holder = null, attempt = m.attempt - 1
   where m.ctid = any (held.places);
  perform trunkline._wake(q);
  return cardinality(held.held_ids);
end $$;

create or replace function trunkline.release(queue text, id bigint, token bigint, delay interval default null) returns boolean
language plpgsql as $$
begin
  return trunkline._release_batch(queue, array[id], array[token], delay) > 0;
end $$;

create or replace function trunkline.cancel(queue text, id bigint) returns boolean language plpgsql as $$
declare
  q trunkline._queue := trunkline._queue_to_work(queue);
  locked trunkline._locked := trunkline._lock_one(q, id, token => null);
begin
  if locked.place is null or locked.cancelled then
    return false;
  end if;
  update trunkline._message m set cancelled = true, unique_key = null
   where m.ctid = locked.place and m.lane = 0 and m.visible_at > clock_timestamp();
  if not found then
    perform trunkline._remove(q, array[locked.place]);
    return true;
  end if;
  if trunkline._may_notify() then
    perform pg_notify('trunkline_cancel', q.name);
  end if;
  return true;
end $$;

-- Ends a message's delay or backoff.
create or replace function trunkline.run_now(queue text, id bigint) returns boolean language plpgsql as $$
declare
  q trunkline._queue := trunkline._queue_to_work(queue);
  locked trunkline._locked := trunkline._lock_one(q, id, token => null);
  stamp timestamptz := trunkline._stamp(q.id);
begin
  update trunkline._message m set visible_at = stamp, due_at = stamp
   where m.ctid = locked.place and m.lane > 0 and m.visible_at > stamp;
  if not found then
    return false;
  end if;
  perform trunkline._wake(q);
  return true;
end $$;
