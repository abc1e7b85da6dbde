-- Claiming. A claim locks the first due rows, lane by lane, and moves them to lane 0 under a new token.
-- Lane 0 is read first, so a message whose lease ran out comes back at the head of its queue.

-- Whether a claim must take a closer look at this due row. Null means no.
create or replace function trunkline._needs_screening(m trunkline._message, moment timestamptz) returns boolean
language sql immutable as $$
  select m.lane = 0 or m.key is not null and not m.admitted or m.expires_at <= moment
$$;

-- Retires or parks the picked rows that may not be delivered, and returns the others. One whose key is busy is passed.
create or replace function trunkline._screen_rows(q trunkline._queue, picked tid[], moment timestamptz,
                                                  out deliverable tid[], out died int) language plpgsql as $$
declare
  screened tid[] := array(select m.ctid from trunkline._message m
                           where m.ctid = any (picked) and trunkline._needs_screening(m, moment));
  free tid[] := trunkline._with_free_keys(q.id, screened);
begin
  died := trunkline._retire_rows(q, free, moment);
  perform trunkline._park(q, free, moment);
  deliverable := array(select p from unnest(picked) p join trunkline._message m on m.ctid = p
                        where p not in (select unnest(screened)) or p in (select unnest(free)));
end $$;

-- For one claim's own use: a floor just after this row.
create or replace function trunkline._floor_after(f trunkline._floor, place tid) returns trunkline._floor language plpgsql as $$
declare
  last record;
begin
  select m.lane, m.visible_at, m.id + m.members as id into last from trunkline._message m where m.ctid = place;
  f.visible_at := array_fill('infinity'::timestamptz, array[last.lane::int]) || last.visible_at
               || f.visible_at[last.lane + 2:];
  f.id[last.lane + 1] := last.id;
  return f;
end $$;

-- The first of the picked rows that fit into the count and the bytes. A pack that crosses the count is cut there,
-- or unpacked for a taker so small that it would be cut again and again.
create or replace function trunkline._fit(picked tid[], max_messages int, max_bytes bigint, at_least_one boolean,
                               small_taker boolean, out fitting tid[], out messages int, out bytes bigint)
language plpgsql as $$
declare
  last int;
  kept int;
begin
  select coalesce(array_agg(x.p), '{}'), coalesce(max(x.through), 0), coalesce(max(x.bytes), 0), count(*),
         max_messages - max(x.through - x.members)
    into fitting, messages, bytes, last, kept
    from (select u.p, u.n, m.members, sum(m.members) over so_far as through, sum(m.bytes) over so_far as bytes
            from unnest(picked) with ordinality u (p, n) join trunkline._message m on m.ctid = u.p
          window so_far as (order by u.n)) x
   where x.through - x.members < max_messages and (x.bytes <= max_bytes or x.n = 1 and at_least_one);
  if messages > greatest(max_messages, 0) then
    fitting := fitting[:last - 1] || case when small_taker then (trunkline._unpack(fitting[last]))[:kept]
                                          else array[trunkline._split(fitting[last], kept)] end;
    messages := max_messages;
  end if;
end $$;

-- For a claim that cannot tell how many rows it needs, since they may be packs or have to be set aside. Locks them one
-- by one until it is sure of enough messages, since each row that is locked is kept from other claims.
create or replace function trunkline._lock_enough(q trunkline._queue, f trunkline._floor, moment timestamptz,
                                                  skipped_attempt int, messages int, max_rows int) returns tid[]
language plpgsql as $$
declare
  due refcursor;
  head record;
  picked tid[] := '{}';
begin
  open due no scroll for
    select x.* from trunkline._lanes(f) l, lateral (
      select m.ctid, m.members, m.key is not null and not m.admitted or trunkline._must_retire(m, q, moment) as unsure
        from trunkline._message m
       where m.queue_id = q.id and m.lane = l.lane
         and (m.visible_at, m.id) >= (l.visible_at, l.id) and m.visible_at <= moment
         and (m.lane > 0 or m.attempt is distinct from skipped_attempt
                            and not trunkline._lease_is_spared(m.claim_id, moment))
       order by m.visible_at, m.id for update skip locked) x;
  while messages > 0 and cardinality(picked) < max_rows loop
    fetch due into head;
    exit when not found;
    picked := array_append(picked, head.ctid);
    messages := messages - case when head.unsure then 0 else head.members end;
  end loop;
  close due;
  return picked;
end $$;

-- A message that crashes its worker takes its neighbours with it. So with isolate_crashes a claim takes fewer messages
-- the more attempts a lapsed one has had, and takes it alone for its last. A worker that is running such a one passes
-- skip_last_attempts, and gets no other.
-- A caller with an order of its own locks due rows itself, and passes them as chosen.
create or replace function trunkline._claim_messages(
  q trunkline._queue, wanted int, lease interval, worker text, isolate_crashes boolean, skip_last_attempts boolean,
  bytes_left bigint default 16777216, chosen tid[] default null, claim_id bigint default null)
returns setof trunkline._claim_row language plpgsql as $$
#variable_conflict use_variable
declare
  f trunkline._floor := trunkline._floor_for_claims(q.id);
  skipped_attempt int := case when skip_last_attempts then q.max_attempts - 1 end;
  allowed int := case when trunkline._is_limited(q)
                      then trunkline._allowance(q, trunkline._floor_of(q.id), wanted, skipped_attempt) else wanted end;
  started timestamptz := clock_timestamp();
  taken int := 0;
  set_aside int := 0;
  died int := 0;
  summary trunkline._claim_row;
  stopped_early boolean := false;
  picked tid[];
  asked int := case when q.packed then ceil(allowed / 1024.0) else allowed end;  -- rows, which may be packs
  seen int;
  offered int;
  fitted int;
  bytes bigint;
  lapsed_attempt int;
  needs_screening boolean;
  first_due timestamptz;
  stamp timestamptz;
  token bigint;
begin
  loop
    if chosen is null and stamp is null then
      select array_agg(x.ctid), count(*), sum(x.members), sum(x.bytes), max(x.attempt) filter (where x.lane = 0),
             bool_or(x.needs_screening), least(first_due, min(x.visible_at))
        into picked, seen, offered, bytes, lapsed_attempt, needs_screening, first_due
        from (select head.* from trunkline._lanes(f) l, lateral (
                select m.ctid, m.members, m.bytes, m.attempt, m.lane, m.visible_at,
                       trunkline._needs_screening(m, started) as needs_screening
                  from trunkline._message m
                 where m.queue_id = q.id and m.lane = l.lane
                   and (m.visible_at, m.id) >= (l.visible_at, l.id) and m.visible_at <= started
                   and (m.lane > 0 or m.attempt is distinct from skipped_attempt
                                      and not trunkline._lease_is_spared(m.claim_id, started))
                 order by m.visible_at, m.id for update skip locked) head
               limit asked) x;
    else
      picked := coalesce(chosen[:allowed], trunkline._lock_enough(q, f, started, skipped_attempt, allowed - taken, asked));
      select array_agg(p), count(*), sum(m.members), sum(m.bytes), max(m.attempt) filter (where m.lane = 0),
             bool_or(chosen is not null or trunkline._needs_screening(m, started)), least(first_due, min(m.visible_at))
        into picked, seen, offered, bytes, lapsed_attempt, needs_screening, first_due
        from unnest(picked) p join trunkline._message m on m.ctid = p;
      chosen := chosen[:0];
    end if;
    exit when seen = 0;

    if needs_screening then
      f := trunkline._floor_after(f, picked[seen]);
      select s.deliverable, died + s.died into picked, died from trunkline._screen_rows(q, picked, started) s;
      set_aside := set_aside + seen - cardinality(picked);
      offered := (select coalesce(sum(m.members), 0) from trunkline._message m where m.ctid = any (picked));
      if isolate_crashes and lapsed_attempt is not null then
        allowed := case when lapsed_attempt >= q.max_attempts - 1 then 1
                        else least(allowed, greatest(1, wanted >> least(lapsed_attempt, 30))) end;
        stopped_early := allowed < wanted;
      end if;
    end if;
    if bytes > bytes_left or offered > allowed - taken then
      select * into picked, fitted, bytes
        from trunkline._fit(picked, allowed - taken, bytes_left, taken = 0, allowed < 16);
      stopped_early := stopped_early or fitted < least(offered, allowed - taken);
      offered := fitted;
    end if;

    stamp := trunkline._stamp(q.id);
    token := coalesce(token, nextval('trunkline._tokens'));
    return query
      update trunkline._message m
         set lane = 0, visible_at = trunkline._after(stamp, lease), claimed_at = stamp, token = token,
             claim_id = claim_id,
             holder = worker, admitted = m.key is not null, attempt = least(m.attempt, 2147483646) + 1,
             due_at = case when m.lane = 0 then m.visible_at else m.due_at end,
             errors = case when m.lane = 0
                           then trunkline._with_error(m.errors, m.attempt, trunkline._lapse_error(m.holder))
                           else m.errors end
        from unnest(picked) p
       where m.ctid = p
      returning m.id, m.token, m.attempt, m.body, m.headers, m.key collate "default", m.checkpoint, m.enqueued_at,
                m.due_at, m.claimed_at, m.visible_at,
                coalesce(lapsed_attempt is not null and m.attempt >= q.max_attempts, false),
                m.members, m.bodies, m.member_headers, null::boolean, null::int;
    taken := taken + offered;
    bytes_left := bytes_left - bytes;
    stopped_early := stopped_early or set_aside >= 1000;
    exit when taken >= allowed or seen < asked or stopped_early;
    -- A row with a key may or may not be deliverable, so of those it asks for as many as should do, going by the last.
    asked := case when set_aside = 0 then allowed - taken
                  else least(ceil((allowed - taken)::float8 * seen / greatest(offered, 0.25)), asked * 8::bigint,
                             greatest(allowed - taken, 1000)) end;
  end loop;

  if taken > 0 and q.rate_limit is not null then
    perform trunkline._note_rate(q, stamp, taken);
  end if;
  -- On a quiet queue once in some 17 messages, so that few of them wait for it. Tokens serve as the dice.
  -- Behind a backlog always, since the doctor takes a floor that has risen as the sign of a worker.
  if trunkline._floor_is_stale(f, started, coalesce(stamp, clock_timestamp()),
                               busy => token % 17 < taken + set_aside or first_due < started - interval '1 s') then
    perform trunkline._raise_floor(q.id, from_scratch => false);
  end if;
  if stopped_early or died > 0 then
    summary.stopped_early := stopped_early;
    summary.died := died;
    return next summary;
  end if;
end $$;

create or replace function trunkline._checked_count(max_messages int) returns int language plpgsql as $$
begin
  if max_messages is null or max_messages < 1 then
    perform trunkline._refuse(format('max_messages is %s', coalesce(max_messages::text, 'null')),
      'Ask for 1 message or more.');
  end if;
  return max_messages;
end $$;

create or replace function trunkline.receive(
  queue text, max_messages int default 1, lease interval default null, worker text default null)
returns table (id bigint, token bigint, attempt int, body jsonb, headers jsonb, key text, checkpoint jsonb,
               enqueued_at timestamptz, waited interval, leased_until timestamptz)
language plpgsql as $$
declare
  q trunkline._queue := trunkline._queue_to_work(queue);
begin
  max_messages := trunkline._checked_count(max_messages);
  lease := coalesce(trunkline._checked_duration('lease', lease), q.lease);
  if q.packed then
    return query
      select generate_series(c.id, c.id + c.members - 1), c.token, c.attempt, unnest(coalesce(c.bodies, array[c.body])),
             unnest(coalesce(c.member_headers, array[c.headers])), c.key, c.checkpoint, c.enqueued_at,
             c.claimed_at - c.due_at, c.leased_until
        from trunkline._claim_messages(q, max_messages, lease, left(worker, 200), false, false) c
       where c.id is not null;
  else
    return query
      select c.id, c.token, c.attempt, c.body, c.headers, c.key, c.checkpoint, c.enqueued_at,
             c.claimed_at - c.due_at, c.leased_until
        from trunkline._claim_messages(q, max_messages, lease, left(worker, 200), false, false) c
       where c.id is not null;
  end if;
end $$;
