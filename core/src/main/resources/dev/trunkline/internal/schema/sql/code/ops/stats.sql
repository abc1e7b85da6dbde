-- Counting messages, at a cost that does not grow with their number.

-- Where each lane's ready, delayed or leased messages begin.
create or replace function trunkline._start_of(queue_id int, state text, moment timestamptz) returns trunkline._floor
language plpgsql stable as $$
declare
  f trunkline._floor := trunkline._lowest_floor(queue_id);
begin
  if state = 'ready' then
    return trunkline._floor_of(queue_id);
  end if;
  f.visible_at := array(select case when (lane = 0) = (state = 'leased') then moment + '1 us' else 'infinity' end
                          from generate_series(0, 5) lane);
  return f;
end $$;

-- The rows of one of those three states from there on, in the order of claims.
create or replace function trunkline._rows_from(f trunkline._floor, state text, moment timestamptz)
returns setof trunkline._message language sql stable as $$
  select m.* from trunkline._lanes(f) l, lateral (
    select * from trunkline._message x
     where x.queue_id = f.queue_id and x.lane = l.lane and (x.visible_at, x.id) >= (l.visible_at, l.id)
       and x.visible_at <= case state when 'ready' then moment else 'infinity' end and not x.cancelled
     order by x.visible_at, x.id) m
$$;

create or replace function trunkline._state(lane smallint, visible_at timestamptz, moment timestamptz) returns text
language sql immutable as $$
  select case when visible_at is null then 'waiting' when visible_at <= moment then 'ready'
              when lane = 0 then 'leased' else 'delayed' end
$$;

-- Counts a state's messages, but gives up after so many rows.
create or replace function trunkline._count(queue_id int, state text, moment timestamptz, most int,
                                 out seen bigint, out messages bigint) language plpgsql stable as $$
#variable_conflict use_variable
declare
  f trunkline._floor;
begin
  if state = 'dead' then
    select count(*), count(*) into seen, messages
      from (select from trunkline._dead_letter d where d.queue_id = queue_id order by d.id limit most) x;
  elsif state = 'waiting' then
    select count(*), count(*) - count(x.visible_at) into seen, messages
      from (select m.visible_at from trunkline._message m
             where m.queue_id = queue_id and m.key is not null and not m.admitted order by m.key, m.id limit most) x;
  else
    f := trunkline._start_of(queue_id, state, moment);
    select count(*), coalesce(sum(x.messages), 0) into seen, messages
      from (select s.messages from trunkline._rows_from(f, state, moment) m, trunkline._size(m.queue_id, m.id, m.members) s limit most) x;
  end if;
end $$;

-- Up to 1,024 evenly spaced pages, each standing for so many. Even, since a queue's rows lie in long runs, which
-- random pages would count badly. The same ones as the table grows, so that an estimate does not jitter.
create or replace function trunkline._sample_pages(relation regclass) returns table (first tid, last tid, weight bigint)
language sql as $$
  select format('(%s,0)', page)::tid, format('(%s,65535)', page)::tid, t.step
    from (select pg_relation_size(relation) / current_setting('block_size')::int) size (pages),
         lateral (select power(2, ceil(log(2, greatest(size.pages / 1024.0, 1))))::bigint | 1) t (step),
         generate_series(t.step / 2, size.pages - 1, t.step) page
$$;

-- Estimates for all queues, as {"7 ready": {"rows": 1, "messages": 1, "widespread": true}}, where 7 is a
-- queue's id. What was seen on only one page is not widespread, and may be next to nothing.
create or replace function trunkline._estimates(moment timestamptz) returns jsonb language plpgsql stable as $$
begin
  return (
    select coalesce(jsonb_object_agg(e.queue_id || ' ' || e.state, to_jsonb(e)), '{}') from (
      select m.queue_id, m.state, sum(p.weight) as rows, sum(p.weight * m.messages) as messages,
             min(p.first) < max(p.first) as widespread
        from trunkline._sample_pages('trunkline._message') p, lateral (
          select x.queue_id, trunkline._state(x.lane, x.visible_at, moment) as state, s.messages::bigint
            from trunkline._message x, trunkline._size(x.queue_id, x.id, x.members) s
           where x.ctid >= p.first and x.ctid <= p.last and not x.cancelled offset 0) m
       group by 1, 2
      union all
      select d.queue_id, 'dead', sum(p.weight), sum(p.weight), min(p.first) < max(p.first)
        from trunkline._sample_pages('trunkline._dead_letter') p, lateral (
          select x.queue_id from trunkline._dead_letter x where x.ctid >= p.first and x.ctid <= p.last offset 0) d
       group by 1) e);
end $$;

-- A state is counted up to 100,000 rows and estimated beyond; up to 1,000 once the call has counted 150,000 in all.
-- The sample is taken once, when it is sure to be needed, and then saves counting the states that are far too large.
create or replace function trunkline._depths(queue_ids int[]) returns setof trunkline._depth language plpgsql stable as $$
declare
  allowance int := 150000;
  most int;
  moment timestamptz := clock_timestamp();
  depth trunkline._depth;
  state text;
  estimates jsonb;
  estimate jsonb;
  seen bigint;
  messages bigint;
  counts bigint[];
begin
  if (select c.reltuples from pg_class c where c.oid = 'trunkline._message'::regclass) > 1000000 then
    estimates := trunkline._estimates(moment);
  end if;
  foreach depth.queue_id in array queue_ids loop
    counts := '{}';
    depth.estimated := '{}';
    foreach state in array '{ready, delayed, leased, waiting, dead}'::text[] loop
      estimate := estimates -> (depth.queue_id || ' ' || state);
      seen := case when (estimate -> 'widespread')::boolean then (estimate -> 'rows')::bigint end;
      messages := 0;
      most := greatest(least(allowance, 100000), 1000);
      if seen is null or seen < 3 * most then
        select * into seen, messages from trunkline._count(depth.queue_id, state, moment, most + 1);
        allowance := allowance - seen;
      end if;
      if seen > most then
        estimates := coalesce(estimates, trunkline._estimates(moment));
        messages := greatest(messages, (estimates -> (depth.queue_id || ' ' || state) -> 'messages')::bigint);
        depth.estimated := depth.estimated || state;
      end if;
      counts := counts || messages;
    end loop;
    select counts[1], counts[2], counts[3], counts[4], counts[5], moment - min(head.visible_at)
      into depth.ready, depth.delayed, depth.leased, depth.waiting, depth.dead, depth.oldest_ready_age
      from trunkline._lanes(trunkline._floor_of(depth.queue_id)) l, lateral (
        select m.visible_at from trunkline._message m
         where m.queue_id = depth.queue_id and m.lane = l.lane and (m.visible_at, m.id) >= (l.visible_at, l.id)
           and m.visible_at <= moment and not m.cancelled and (select s.messages > 0 from trunkline._size(m.queue_id, m.id, m.members) s)
         order by m.visible_at, m.id limit 1) head;
    return next depth;
  end loop;
end $$;

create or replace function trunkline.stats(queue text default null)
returns table (queue text, ready bigint, delayed bigint, leased bigint, waiting bigint, dead bigint,
               oldest_ready_age interval, paused boolean, estimated text[])
language sql stable as $$
  select q.name, d.ready, d.delayed, d.leased, d.waiting, d.dead, d.oldest_ready_age, q.paused, d.estimated
    from trunkline._depths(case when $1 is null then array(select x.id from trunkline._queue x)
                                else array[(trunkline._queue_named($1)).id] end) d,
         lateral (select x.name, x.paused from trunkline._queue x where x.id = d.queue_id offset 0) q
   order by lower(q.name)
$$;
