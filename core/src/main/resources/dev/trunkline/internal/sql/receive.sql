-- Claiming. A claim locks the first due rows, lane by lane, and moves them to lane 0 under a new token.
-- Lane 0 is read first, so a message whose lease ran out comes back at the head of its queue.

-- A row with a null id is no message: it says that the claim stopped early, and another would find more.
create type trunkline._claimed as (
  id bigint, token bigint, attempt int, body jsonb, headers jsonb, checkpoint jsonb,
  enqueued_at timestamptz, due_at timestamptz, claimed_at timestamptz, leased_until timestamptz,
  suspect boolean  -- its lease ran out and this attempt is its last: it may be what kills its workers
);

create function trunkline._lapse_error(holder text) returns text language sql immutable as $$
  select 'the lease ran out' || coalesce(' at ' || holder, '') || ': its holder died, hung or lost the database'
$$;

-- Takes the picked rows that must not be delivered again out of the queue, and returns the others.
create function trunkline._retire(q trunkline._queue, picked tid[]) returns tid[] language plpgsql as $$
declare
  cancelled tid[];
  spent tid[];
  reasons text[];
begin
  select array_agg(m.ctid) filter (where m.cancelled),
         array_agg(m.ctid) filter (where not m.cancelled),
         array_agg(trunkline._lapse_error(m.holder)) filter (where not m.cancelled)
    into cancelled, spent, reasons
    from trunkline._message m
   where m.ctid = any (picked) and m.lane = 0 and (m.cancelled or m.attempt >= q.max_attempts);
  if cancelled is null and spent is null then
    return picked;
  end if;
  perform trunkline._remove(q, cancelled), trunkline._bury(q, spent, reasons);
  return array(select p from unnest(picked) p join trunkline._message m on m.ctid = p);
end $$;

-- The first of the picked rows that fit into the count and the bytes.
create function trunkline._fit(picked tid[], max_messages int, max_bytes bigint, at_least_one boolean,
                               out fitting tid[], out bytes bigint) language sql as $$
  select coalesce(array_agg(x.p), '{}'), coalesce(max(x.bytes), 0)
    from (select u.p, u.n, sum(m.bytes) over (order by u.n) as bytes
            from unnest(picked) with ordinality u (p, n) join trunkline._message m on m.ctid = u.p) x
   where x.n <= max_messages and (x.bytes <= max_bytes or x.n = 1 and at_least_one)
$$;

-- A message that kills its worker takes its neighbours with it. So a wary claim takes fewer messages the more
-- attempts a lapsed one has had, and a suspect alone; a worker that is running a suspect asks for no other.
create function trunkline._claim(q trunkline._queue, wanted int, lease interval, worker text,
                                 wary boolean, skip_suspects boolean)
returns setof trunkline._claimed language plpgsql as $$
#variable_conflict use_variable
declare
  f trunkline._floor := trunkline._floor_of(q.id);
  started timestamptz := clock_timestamp();
  skipped_attempt int := case when skip_suspects then q.max_attempts - 1 end;
  allowed int := wanted;
  taken int := 0;
  bytes_left bigint := 16777216;
  set_aside int := 0;
  stopped_early boolean := false;
  picked tid[];
  asked int;
  seen int;
  screened int;
  bytes bigint;
  lapsed_attempt int;
  stamp timestamptz;
  token bigint;
begin
  loop
    asked := allowed - taken;
    select array_agg(x.ctid), count(*), sum(x.bytes), max(x.attempt) filter (where x.lane = 0)
      into picked, seen, bytes, lapsed_attempt
      from (select head.* from trunkline._lanes(f) l, lateral (
              select m.ctid, m.bytes, m.attempt, m.lane from trunkline._message m
               where m.queue_id = q.id and m.lane = l.lane
                 and (m.visible_at, m.id) >= (l.visible_at, l.id) and m.visible_at <= started
                 and (m.lane > 0 or m.attempt is distinct from skipped_attempt)
               order by m.visible_at, m.id for update skip locked) head
             limit asked) x;
    exit when seen = 0;

    if lapsed_attempt is not null then
      picked := trunkline._retire(q, picked);
      if wary then
        allowed := case when lapsed_attempt >= q.max_attempts - 1 then 1
                        else least(allowed, greatest(1, wanted >> least(lapsed_attempt, 30))) end;
        stopped_early := allowed < wanted;
      end if;
    end if;
    screened := cardinality(picked);
    set_aside := set_aside + seen - screened;
    if bytes > bytes_left or screened > allowed - taken then
      select * into picked, bytes from trunkline._fit(picked, allowed - taken, bytes_left, taken = 0);
      stopped_early := stopped_early or cardinality(picked) < screened;
    end if;

    stamp := trunkline._stamp(q.id);
    token := coalesce(token, nextval('trunkline._tokens'));
    return query
      update trunkline._message m
         set lane = 0, visible_at = trunkline._after(stamp, lease), claimed_at = stamp, token = token,
             holder = worker, attempt = least(m.attempt, 2147483646) + 1,
             due_at = case when m.lane = 0 then m.visible_at else m.due_at end,
             errors = case when m.lane = 0
                           then trunkline._with_error(m.errors, m.attempt, trunkline._lapse_error(m.holder))
                           else m.errors end
        from unnest(picked) p
       where m.ctid = p
      returning m.id, m.token, m.attempt, m.body, m.headers, m.checkpoint, m.enqueued_at, m.due_at, m.claimed_at,
                m.visible_at, coalesce(lapsed_attempt is not null and m.attempt >= q.max_attempts, false);
    taken := taken + cardinality(picked);
    bytes_left := bytes_left - bytes;
    stopped_early := stopped_early or set_aside >= 1000;
    exit when taken >= allowed or seen < asked or stopped_early;
  end loop;

  if trunkline._floor_is_stale(f, started, busy => stamp is not null) then
    perform trunkline._raise_floor(q.id, from_scratch => false);
  end if;
  if stopped_early then
    return next null::trunkline._claimed;
  end if;
end $$;

create function trunkline._checked_count(max_messages int) returns int language plpgsql as $$
begin
  if max_messages is null or max_messages < 1 then
    perform trunkline._refuse(format('max_messages is %s', coalesce(max_messages::text, 'null')),
      'Ask for 1 message or more.');
  end if;
  return max_messages;
end $$;

create function trunkline.receive(
  queue text, max_messages int default 1, lease interval default null, worker text default null)
returns table (id bigint, token bigint, attempt int, body jsonb, headers jsonb, key text, checkpoint jsonb,
               enqueued_at timestamptz, waited interval, leased_until timestamptz)
language plpgsql as $$
declare
  q trunkline._queue := trunkline._queue_to_work(queue);
begin
  max_messages := trunkline._checked_count(max_messages);
  lease := coalesce(trunkline._checked_duration('lease', lease), q.lease);
  return query
    select c.id, c.token, c.attempt, c.body, c.headers, null::text, c.checkpoint, c.enqueued_at,
           c.claimed_at - c.due_at, c.leased_until
      from trunkline._claim(q, max_messages, lease, left(worker, 200), false, false) c
     where c.id is not null;
end $$;

-- The library's claim: from each queue in turn, at most its share, until it has max_messages in all.
-- A queue may be named twice, to take up what the others left. Times are in microseconds.
create function trunkline._poll(queues text[], shares int[], max_messages int, worker text,
                                wary boolean, skip_suspects boolean)
returns table (turn int, id bigint, token bigint, attempt int, body text, headers text, checkpoint text,
               enqueued_at bigint, waited bigint, lease bigint, suspect boolean)
language plpgsql as $$
declare
  q trunkline._queue;
  remaining int := trunkline._checked_count(max_messages);
  asked int;
  taken int;
  drained text[] := '{}';
begin
  for i in 1..cardinality(queues) loop
    asked := least(shares[i], remaining);
    continue when asked <= 0 or queues[i] = any (drained);
    -- A worker goes on with its other queues if one is dropped.
    continue when wary and cardinality(queues) > 1
              and not exists (select from trunkline._queue x where lower(x.name) = lower(queues[i]));
    q := trunkline._queue_to_work(queues[i]);
    taken := 0;
    turn := i - 1;
    for id, token, attempt, body, headers, checkpoint, enqueued_at, waited, lease, suspect in
      select c.id, c.token, c.attempt, c.body::text, c.headers::text, c.checkpoint::text,
             (date_part('epoch', c.enqueued_at) * 1e6)::bigint,
             (date_part('epoch', c.claimed_at - c.due_at) * 1e6)::bigint,
             (date_part('epoch', c.leased_until - c.claimed_at) * 1e6)::bigint, c.suspect
        from trunkline._claim(q, asked, q.lease, worker, wary, skip_suspects) c
    loop
      return next;
      -- The claim stopped early, and the next queue must not overtake what is left of this one.
      if id is null then
        return;
      end if;
      taken := taken + 1;
      skip_suspects := skip_suspects or suspect;
    end loop;
    remaining := remaining - taken;
    if taken < asked then
      drained := drained || queues[i];
    end if;
  end loop;
end $$;
