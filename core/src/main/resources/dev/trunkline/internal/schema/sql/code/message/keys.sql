-- Keys: at most max_per_key messages of a key are admitted, and each stays so through its retries until it is removed.
-- A claim that meets a message whose turn has not come parks it: its visible_at becomes null, and claims see it no more.
-- A removal admits the key's next, at the back of its lane, so that keys take turns.
--
-- Admitting and parking happen under the key's lock, one of 256 for each queue. Senders take none.
-- Whoever holds such a lock never waits for a row, and whoever waits for several takes them in order.

create or replace function trunkline._key_lock(key text) returns int language sql immutable as $$
  select hashtext(key) & 255
$$;

create or replace function trunkline._lock_keys(queue_id int, keys text[]) returns void language plpgsql as $$
begin
  perform pg_advisory_xact_lock(trunkline._keys_lock(queue_id), l.lock)
     from (select distinct trunkline._key_lock(k.key) as lock from unnest(keys) k (key) where k.key is not null
            order by 1) l;
end $$;

-- Those of the rows whose key's lock could be had without waiting.
create or replace function trunkline._with_free_keys(queue_id int, places tid[]) returns tid[] language plpgsql as $$
begin
  return array(
    select p from unnest(places) p join trunkline._message m on m.ctid = p
     where case when m.key is null then true
                else pg_try_advisory_xact_lock(trunkline._keys_lock(_with_free_keys.queue_id),
                                               trunkline._key_lock(m.key)) end);
end $$;

-- The due messages of a key that it has room for. BETWEEN and not =, so that only the keys' indexes give the order.
-- One that was sent with no delay counts as due even if the clock has been set back since.
create or replace function trunkline._next_of_key(q trunkline._queue, key text, moment timestamptz)
returns table (id bigint, parked boolean) language sql stable as $$
  select m.id, m.visible_at is null from trunkline._message m
   where m.queue_id = q.id and m.key between $2 and $2 and not m.admitted
     and (m.visible_at is null or m.visible_at <= greatest(moment, m.enqueued_at))
   order by m.key, m.id
   limit q.max_per_key - (select count(*) from (
           select from trunkline._message a where a.queue_id = q.id and a.key between $2 and $2 and a.admitted
            order by a.key limit q.max_per_key) under_way)
$$;

-- Parks those of the picked rows whose turn has not come. The caller has their locks, and their keys'.
-- IS TRUE hides the keys' partial index, all of which a plan made on an empty table would read.
create or replace function trunkline._park(q trunkline._queue, picked tid[], moment timestamptz) returns void
language plpgsql as $$
begin
  update trunkline._message m set visible_at = null
   where m.ctid = any (picked) and (m.key is not null and not m.admitted) is true
     and m.id not in (
           select turn.id
             from (select distinct x.key from trunkline._message x
                    where x.ctid = any (picked) and (x.key is not null and not x.admitted) is true) k,
                  trunkline._next_of_key(q, k.key, moment) turn);
end $$;

-- Admits the next messages of these keys, which differ. A key that has not just had its turn keeps its place, so only
-- its parked messages are touched. A row that is locked is being claimed or removed, which sees to the key.
create or replace function trunkline._wake_keys(q trunkline._queue, keys text[], had_turn boolean[]) returns void
language plpgsql as $$
declare
  moment timestamptz;
  woken tid[];
begin
  perform trunkline._lock_keys(q.id, keys);
  moment := clock_timestamp();
  woken := array(
    select m.ctid from unnest(keys, had_turn) k (key, had_turn), trunkline._next_of_key(q, k.key, moment) turn,
           lateral (select x.ctid from trunkline._message x
                     where x.queue_id = q.id and x.id = turn.id and (turn.parked or k.had_turn)
                       for update skip locked) m);
  if woken <> '{}' then
    moment := trunkline._stamp(q.id);
    update trunkline._message m set admitted = true, visible_at = moment where m.ctid = any (woken);
    perform trunkline._wake(q);
  end if;
end $$;

-- Looks at the next 1,000 keys for parked messages that have room: after a raised limit, a purge or a mistake.
-- Returns the key to go on after, or null at the end.
create or replace function trunkline._sweep_keys(q trunkline._queue, after text) returns text language plpgsql as $$
declare
  moment timestamptz := clock_timestamp();
  stranded text[] := '{}';
begin
  for i in 1..1000 loop
    select m.key into after from trunkline._message m
     where m.queue_id = q.id and m.key > coalesce(after, '') and not m.admitted order by m.key, m.id limit 1;
    exit when not found;
    if exists (select from trunkline._next_of_key(q, after, moment) turn where turn.parked) then
      if pg_try_advisory_xact_lock(trunkline._keys_lock(q.id), trunkline._key_lock(after)) then
        stranded := stranded || after;
      end if;
    end if;
  end loop;
  if stranded <> '{}' then
    perform trunkline._wake_keys(q, stranded, null);
  end if;
  return after;
end $$;
