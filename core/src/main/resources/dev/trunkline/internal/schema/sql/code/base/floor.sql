-- The floor: for each lane of a queue, a position before which no live row lies or ever will.
-- Scans start there, and so pass none of the dead rows that an old snapshot keeps from vacuum.
--
-- It rests on one rule: whatever writes a visible_at takes its time from _stamp, or a later one.

-- The clock, after telling _raise_floor that this transaction may yet commit rows stamped from now on.
create or replace function trunkline._stamp(queue_id int) returns timestamptz language plpgsql as $$
declare
  announced text := coalesce(nullif(current_setting('trunkline.announced', true), ''), ',');
begin
  if strpos(announced, ',' || queue_id || ',') = 0 and strpos(announced, ',0,') = 0 then
    -- Each lock takes a slot in a table of fixed size, so after some 16 queues one lock stands for all.
    if length(announced) > 48 then
      queue_id := 0;
    end if;
    -- The second key is the time in milliseconds, modulo 2^31. An assignment, since PERFORM costs more.
    announced := set_config('trunkline.announced', announced || queue_id || ',', true) || pg_advisory_xact_lock_shared(
      trunkline._announcement_lock(queue_id),
      (floor(date_part('epoch', clock_timestamp()) * 1000)::bigint % 2147483648)::int)::text;
  end if;
  return clock_timestamp();
end $$;

-- An interval such as '1 month -30 days' passes for zero, yet can lead into the past.
create or replace function trunkline._after(stamp timestamptz, delay interval) returns timestamptz language sql stable as $$
  select greatest(stamp, stamp + delay)
$$;

create or replace function trunkline._lowest_floor(queue_id int) returns trunkline._floor language sql immutable as $$
  select queue_id, 0::bigint, '-infinity'::timestamptz,
         array_fill('-infinity'::timestamptz, '{6}'), array_fill(0::bigint, '{6}'), null::xid8[], null::timestamptz[]
$$;

-- A floor that has passed an open writer holds only until that one ends. Then it drops to where the writer began.
create or replace function trunkline._rewound(f trunkline._floor) returns trunkline._floor language plpgsql stable as $$
declare
  since timestamptz := (select min(w.since) from unnest(f.passed, f.passed_since) w (xid, since)
                         where w.xid not in (select pg_snapshot_xip(pg_current_snapshot())));
begin
  for i in 1..6 loop
    if f.visible_at[i] >= since then
      f.visible_at[i] := since;
      f.id[i] := 0;
    end if;
  end loop;
  return f;
end $$;

create or replace function trunkline._floor_of(queue_id int) returns trunkline._floor language plpgsql stable as $$
declare
  f trunkline._floor;
begin
  select * into f from trunkline._floor x where x.queue_id = _floor_of.queue_id order by x.generation desc limit 1;
  return case when not found then trunkline._lowest_floor(queue_id)
              when f.passed is null then f else trunkline._rewound(f) end;
end $$;

create or replace function trunkline._lanes(f trunkline._floor)
returns table (lane smallint, visible_at timestamptz, id bigint) language sql stable as $$
  select n::smallint, f.visible_at[n + 1], f.id[n + 1] from generate_series(0, 5) n
$$;

-- A restore loads rows unannounced, and builds the indexes last.
create or replace function trunkline._is_being_restored() returns boolean language sql stable as $$
  select to_regclass('trunkline._message_claim') is null
$$;

-- Just before an announcement was made. Its age is signed: it may be younger than the moment.
create or replace function trunkline._announced_at(lock_key oid, moment timestamptz) returns timestamptz language sql stable as $$
  select date_trunc('milliseconds', moment) - interval '1 ms' * (
           (floor(date_part('epoch', moment) * 1000)::bigint - lock_key::bigint + 1073741824) % 2147483648 - 1073741822)
$$;

-- Moves the floor to the first live row of each lane, or to the start of the oldest open writer if that is earlier.
-- The order is the proof: the clock, then the open writers, then the old floor and a fresh snapshot of the rows.
-- A writer missed by the second step has either ended, so that the third sees its rows, or will stamp later than
-- the first. One that has been open for long is passed and noted, so that claims need not scan from its start.
create or replace function trunkline._raise_floor(queue_id int, from_scratch boolean) returns boolean language plpgsql as $$
#variable_conflict use_variable
declare
  started timestamptz := clock_timestamp();
  safe timestamptz;
  passed xid8[];
  passed_since timestamptz[];
  old_floor trunkline._floor;
  scan_from trunkline._floor;
begin
  if trunkline._is_being_restored() or not pg_try_advisory_xact_lock(trunkline._floor_lock(), queue_id) then
    return false;
  end if;
  select least(started, min(w.since) filter (where running.xid is null)),
         array_agg(running.xid) filter (where running.xid is not null),
         array_agg(w.since) filter (where running.xid is not null)
    into safe, passed, passed_since
    from (select min(trunkline._announced_at(l.objid, started)) as since, array_agg(l.transactionid) as xids
            from pg_locks l
           where l.locktype = 'advisory' and l.objsubid = 2
                 and l.classid in (trunkline._announcement_lock(0), trunkline._announcement_lock(queue_id))
                 and l.database = (select d.oid from pg_database d where d.datname = current_database())
              or l.locktype = 'transactionid' and l.mode = 'ExclusiveLock'
           group by l.virtualtransaction) w
    left join lateral (select x.xid from pg_snapshot_xip(pg_current_snapshot()) x (xid)
                        where w.since < started - interval '200 ms' and x.xid::xid = any (w.xids) limit 1) running
      on true;

  old_floor := trunkline._floor_of(queue_id);
  scan_from := case when from_scratch or old_floor.raised_at > clock_timestamp()
                    then trunkline._lowest_floor(queue_id) else old_floor end;
  insert into trunkline._floor
  select queue_id, old_floor.generation + 1, started,
         array_agg(coalesce(head.visible_at, safe) order by l.lane), array_agg(coalesce(head.id, 0) order by l.lane),
         passed, passed_since
    from trunkline._lanes(scan_from) l
    left join lateral (
      select m.visible_at, m.id from trunkline._message m
       where m.queue_id = queue_id and m.lane = l.lane
         and (m.visible_at, m.id) >= (l.visible_at, l.id) and m.visible_at < safe
       order by m.visible_at, m.id limit 1) head on true;
  delete from trunkline._floor f where f.queue_id = queue_id and f.generation = old_floor.generation;
  return true;
end $$;

-- Reading pg_locks is not free, so a scan raises the floor only now and then, and an idle queue writes nothing.
create or replace function trunkline._floor_is_stale(f trunkline._floor, scan_started timestamptz, scan_ended timestamptz,
                                          busy boolean) returns boolean language sql as $$
  select f.raised_at > clock_timestamp()
      or scan_started > f.raised_at + interval '20 ms' and (busy or scan_ended > scan_started + interval '1 ms')
$$;

-- Looks for live rows behind the floor, where only a mistake can put them: a clock set back, a data-only restore,
-- an UPDATE by hand. The dead rows there may be millions, so it goes back in slices of time until the deadline,
-- and returns where to go on, or null at the end of the pass.
create or replace function trunkline._sweep(q trunkline._queue, deadline timestamptz, inout before timestamptz,
                                 inout width interval) language plpgsql as $$
declare
  f trunkline._floor := trunkline._floor_of(q.id);
  since timestamptz;
  slice_started timestamptz;
begin
  if before is null then
    before := greatest(f.raised_at, clock_timestamp());
    width := '100 ms';
  end if;
  loop
    slice_started := clock_timestamp();
    since := case when before - width > q.created_at then before - width else '-infinity' end;
    if exists (
      select from trunkline._lanes(f) l, lateral (
        select from trunkline._message m
         where m.queue_id = q.id and m.lane = l.lane
           and m.visible_at >= since and m.visible_at <= least(before, l.visible_at)
           and (m.visible_at < l.visible_at or m.id < l.id)
         order by m.visible_at, m.id limit 1) stranded)
    then
      if trunkline._raise_floor(q.id, from_scratch => true) then
        perform trunkline._wake(q);
        before := null;
      end if;
      return;
    end if;
    before := nullif(since, '-infinity');
    width := width * case when clock_timestamp() < slice_started + interval '5 ms' then 4
                          when clock_timestamp() < slice_started + interval '20 ms' then 1 else 0.5 end;
    exit when before is null or clock_timestamp() > deadline;
  end loop;
end $$;
