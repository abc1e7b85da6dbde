-- What holds a whole queue back: a pause, max_leased and rate_limit.

create or replace function trunkline._set_paused(queue text, paused boolean) returns void language plpgsql as $$
declare
  q trunkline._queue := trunkline._queue_named(queue);
begin
  update trunkline._queue x set paused = _set_paused.paused where x.id = q.id and x.paused <> _set_paused.paused;
  perform trunkline._wake(q);
end $$;

create or replace function trunkline.pause(queue text) returns void language plpgsql as $$
begin
  perform trunkline._set_paused(queue, true);
end $$;

create or replace function trunkline.resume(queue text) returns void language plpgsql as $$
begin
  perform trunkline._set_paused(queue, false);
end $$;

create or replace function trunkline._is_limited(q trunkline._queue) returns boolean language sql immutable as $$
  select q.paused or q.max_leased is not null or q.rate_limit is not null
$$;

-- The last rate_period: how many were claimed in it, the running total, and when its first claim drops out of it.
create or replace function trunkline._rate_window(q trunkline._queue, moment timestamptz,
                                       out claimed bigint, out total bigint, out frees_at timestamptz)
language plpgsql as $$
begin
  select r.total into total from trunkline._rate r
   where r.queue_id = q.id and r.claimed_at > moment - q.rate_period and r.claimed_at <= moment
   order by r.claimed_at desc limit 1;
  select _rate_window.total - r.total + r.messages, r.claimed_at + q.rate_period into claimed, frees_at
    from trunkline._rate r
   where r.queue_id = q.id and r.claimed_at > moment - q.rate_period and r.claimed_at <= moment
   order by r.claimed_at limit 1;
  claimed := coalesce(claimed, 0);
  total := coalesce(total, 0);
end $$;

-- Counts the messages of these rows as claimed.
create or replace function trunkline._count_against_rate(q trunkline._queue, claimed_at timestamptz, places tid[]) returns void
language plpgsql as $$
#variable_conflict use_variable
declare
  total bigint := (trunkline._rate_window(q, claimed_at)).total;
  messages int := (select coalesce(sum(m.members), 0) from trunkline._message m where m.ctid = any (places));
begin
  -- Rows in the future are from before the clock was set back.
  delete from trunkline._rate r where r.queue_id = q.id and r.claimed_at <= claimed_at - q.rate_period;
  delete from trunkline._rate r where r.queue_id = q.id and r.claimed_at >= claimed_at;
  insert into trunkline._rate values (q.id, claimed_at, messages, total + messages);
end $$;

-- How many messages a claim may take. It keeps the queue's lock until its commit, and any other claim gets none.
create or replace function trunkline._allowance(q trunkline._queue, f trunkline._floor, wanted int, skipped_attempt int)
returns int language plpgsql as $$
declare
  moment timestamptz;
  lapsed bigint;
  held bigint;
begin
  if q.paused or not pg_try_advisory_xact_lock(trunkline._limits_lock(), q.id) then
    return 0;
  end if;
  moment := clock_timestamp();
  -- The clock was set back, so leases may lie behind the floor, uncounted. This claim only lowers it.
  if f.raised_at > moment then
    return 0;
  end if;
  if q.rate_limit is not null then
    wanted := least(wanted, q.rate_limit - (trunkline._rate_window(q, moment)).claimed);
  end if;
  if q.max_leased is not null and wanted > 0 then
    -- A lease that ran out frees its place only if this claim can take the row: its holder may be renewing it.
    select coalesce(sum(case when x.id > 0
                             then (select m.members from trunkline._message m
                                    where m.ctid = x.ctid and m.xmin = x.xmin for update skip locked)
                             else trunkline._id_count((trunkline._take_members(x.ctid, '{(,)}', 1024, true, 1)).ids) end), 0)
      into lapsed
      from (select m.ctid, m.xmin, m.id from trunkline._message m
             where m.queue_id = q.id and m.lane = 0 and (m.visible_at, m.id) >= (f.visible_at[1], f.id[1])
               and m.visible_at <= moment and m.attempt is distinct from skipped_attempt
               and not trunkline._lease_is_spared(m.claim_id, moment)
             order by m.visible_at, m.id) x;
    select coalesce(sum(x.messages), 0) into held
      from (select (select * from trunkline._size(m.queue_id, m.id, m.members)) from trunkline._message m
             where m.queue_id = q.id and m.lane = 0 and (m.visible_at, m.id) >= (f.visible_at[1], f.id[1])
               and m.visible_at is not null  -- or the claim index, which is partial, is not used
             order by m.visible_at, m.id) x;
    wanted := least(wanted, q.max_leased - held + lapsed);
  end if;
  return greatest(wanted, 0);
end $$;

-- For idle workers: when the limits next let a claim through, unless something is settled or resumed before.
create or replace function trunkline._opens_at(q trunkline._queue, moment timestamptz) returns timestamptz
language plpgsql as $$
declare
  rate record := trunkline._rate_window(q, moment);
  leases record;
begin
  select sum(x.messages) as held, min(x.visible_at) as first_end into leases
    from (select (select * from trunkline._size(m.queue_id, m.id, m.members)), m.visible_at from trunkline._message m
           where m.queue_id = q.id and m.lane = 0 and m.visible_at > moment
           order by m.visible_at, m.id limit coalesce(q.max_leased, 0)) x;
  return greatest(case when q.paused then 'infinity'::timestamptz end,
                  case when rate.claimed >= q.rate_limit then rate.frees_at end,
                  case when leases.held >= q.max_leased then leases.first_end end);
end $$;
