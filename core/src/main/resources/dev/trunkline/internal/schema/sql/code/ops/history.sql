-- History, for the dashboard's charts. No send, claim or acknowledgement touches it.
--
-- At every tick, 10 s apart, each process reports what its workers did, and the first to come samples the queues.
-- Rows are only added, and as they age they are merged into longer periods: about 550 rows for a busy queue in all.

-- Given a JSON array of histograms, their sum.
create or replace function trunkline._sum_histograms(histograms jsonb) returns jsonb language plpgsql immutable strict as $$
begin
  if jsonb_array_length(histograms) = 1 then
    return histograms -> 0;
  end if;
  return (select jsonb_object_agg(b.key, b.total)
            from (select e.key, sum(e.value::bigint) as total
                    from jsonb_array_elements(histograms) h, jsonb_each(h) e group by 1) b);
end $$;

-- The median and the 99th percentile, in seconds.
create or replace function trunkline._percentiles(histogram jsonb) returns float8[] language plpgsql immutable strict as $$
begin
  return (select array[min(b.seconds) filter (where b.share >= 0.5), min(b.seconds) filter (where b.share >= 0.99)]
            from (select 2 ^ (e.key::float8 / 4) / 1e6 as seconds,
                         sum(e.value::float8) over (order by e.key::int) / sum(e.value::float8) over () as share
                    from jsonb_each(histogram) e) b);
end $$;

-- Returns the period that has just ended, and how soon the next one does. Null workers: it has had none.
-- A process that is closing reports between two ticks, and so of the period that is under way.
create or replace function trunkline._report(instance text, holder text, workers jsonb, activity jsonb,
                                  out period timestamptz, out next_in_ms float8) language plpgsql as $$
#variable_conflict use_variable
declare
  moment timestamptz := clock_timestamp();
begin
  perform set_config('synchronous_commit', 'off', true);
  period := date_bin('10 s', moment - interval '5 s', 'epoch');
  next_in_ms := date_part('epoch', period + interval '20 s' - moment) * 1000;
  insert into trunkline._history (at, queue_id, seconds, acknowledged, failed, died, waits, runs)
  select case when a.closing then date_bin('10 s', moment, 'epoch') else period end,
         q.id, 0, a.acknowledged, a.failed, a.died, nullif(a.waits, '{}'), nullif(a.runs, '{}')
    from jsonb_to_recordset(activity) a (queue text, acknowledged bigint, failed bigint, died bigint, waits jsonb,
                                         runs jsonb, closing boolean)
    join trunkline._queue q on lower(q.name) = lower(a.queue);
  if workers is not null then
    delete from trunkline._presence p where p.instance = instance;
    insert into trunkline._presence select instance, holder, workers, moment where workers <> '[]';
  end if;
end $$;

create or replace function trunkline._age_history(period timestamptz) returns void language plpgsql as $$
declare
  tier record;
begin
  for tier in
    select t.seconds, t.into_seconds, make_interval(secs => t.into_seconds) as step, t.age
      from (values (0, 10, interval '0'), (10, 60, '12 minutes'), (60, 600, '70 minutes'), (600, 3600, '25 hours'))
           t (seconds, into_seconds, age)
  loop
    with old as (
      delete from trunkline._history h
       where h.seconds = tier.seconds and h.at < date_bin(tier.step, period - tier.age, 'epoch') returning h.*)
    insert into trunkline._history
    select date_bin(tier.step, at, 'epoch'), queue_id, tier.into_seconds, sum(ticks), max(ready), max(delayed),
           max(leased), max(waiting), max(dead), max(oldest_ready_age), bool_or(estimated), sum(ids_used), sum(growth),
           sum(acknowledged), sum(failed), sum(died),
           trunkline._sum_histograms(jsonb_agg(waits) filter (where waits is not null)),
           trunkline._sum_histograms(jsonb_agg(runs) filter (where runs is not null))
      from old group by 1, 2;
  end loop;
  delete from trunkline._history h where h.seconds = 3600 and h.at < period - interval '8 days';
  delete from trunkline._presence p where p.seen_at < period - interval '1 minute';
  delete from trunkline._last_sample s where not exists (select from trunkline._queue q where q.id = s.queue_id);
end $$;

-- Samples up to 50 queues after this one, and returns where to go on, or null. Begin at 0: all but the first to do
-- so in a period get null. Reading a sequence locks it, so this gives way to drop_queue.
create or replace function trunkline._sample(period timestamptz, after_queue int) returns int language plpgsql
set lock_timeout = '100 ms' as $$
declare
  queue_ids int[] := array(select q.id from trunkline._queue q where q.id > after_queue order by q.id limit 50);
  unbroken boolean := exists (select from trunkline._history h where h.queue_id = 0 and h.at = period - interval '10 s');
  s record;
begin
  perform set_config('synchronous_commit', 'off', true);
  if after_queue = 0 then
    if queue_ids = '{}' or not pg_try_advisory_xact_lock(trunkline._history_lock(), 0) then
      return null;
    elsif exists (select from trunkline._history h where h.queue_id = 0 and h.at = period) then
      return null;
    end if;
    insert into trunkline._history (at, queue_id, seconds, ticks) values (period, 0, 10, 1);
    perform trunkline._age_history(period);
  end if;
  for s in
    select d.*, unbroken or q.created_at > period - interval '10 s' as comparable,
           d.ready + d.delayed + d.leased + d.waiting as live,
           coalesce(pg_sequence_last_value(trunkline._sequence('ids', q.id)), 0) as last_id,
           coalesce(before.live, 0) as live_before, coalesce(before.last_id, 0) as last_id_before
      from trunkline._depths(queue_ids) d join trunkline._queue q on q.id = d.queue_id
      left join lateral (select * from trunkline._last_sample x where x.queue_id = q.id limit 1) before on true
  loop
    if (s.last_id, s.live) <> (s.last_id_before, s.live_before) then
      delete from trunkline._last_sample x where x.queue_id = s.queue_id;
      insert into trunkline._last_sample values (s.queue_id, s.last_id, s.live);
    elsif s.live + s.dead = 0 then
      continue;
    end if;
    insert into trunkline._history
    values (period, s.queue_id, 0, null, s.ready, s.delayed, s.leased, s.waiting, s.dead, s.oldest_ready_age,
            array_remove(s.estimated, 'dead') <> '{}',
            case when s.comparable then greatest(s.last_id - s.last_id_before, 0) end,
            case when s.comparable then s.live - s.live_before end);
  end loop;
  return queue_ids[50];
exception when lock_not_available or undefined_table then
  return null;
end $$;

-- The steps of the last span that were sampled, of one queue or of all. Rates are by the second.
-- What left is what came in less the growth, which counts SQL clients too, and nothing twice. The workers' reports stand
-- in only where that is not known: after a gap in the samples, and between two estimates.
create or replace function trunkline._history_of(only_queue text, span interval, step interval, with_times boolean)
returns table (queue text, at timestamptz, ready bigint, delayed bigint, leased bigint, waiting bigint, dead bigint,
               oldest_ready_seconds float8, estimated boolean, rate_in float8, rate_out float8, rate_failed float8,
               rate_died float8, wait_seconds float8[], run_seconds float8[]) language sql stable as $$
  with steps as materialized (
    select date_bin(step, h.at, 'epoch') as at, 10.0 * sum(h.ticks) as seconds, max(h.at) as last
      from trunkline._history h
     -- The newest period is left out for a second, while its reports come in.
     where h.queue_id = 0 and h.at >= date_bin(step, now() - span, 'epoch') and h.at < now() - interval '11 s'
     group by 1)
  select q.name, s.at, coalesce(h.ready, 0), coalesce(h.delayed, 0), coalesce(h.leased, 0), coalesce(h.waiting, 0),
         coalesce(h.dead, 0), coalesce(date_part('epoch', h.oldest_ready_age), 0), coalesce(h.estimated, false),
         case when h.estimated then h.ids_used else greatest(h.ids_used, h.growth) end / s.seconds,
         gone.messages / s.seconds, h.failed / s.seconds, h.died / s.seconds,
         trunkline._percentiles(trunkline._sum_histograms(h.waits)),
         trunkline._percentiles(trunkline._sum_histograms(h.runs))
    from (select * from trunkline._queue x where only_queue is null
          union all select * from trunkline._queue x where lower(x.name) = lower(only_queue)) q, steps s, lateral (
      select max(x.ready) as ready, max(x.delayed) as delayed, max(x.leased) as leased, max(x.waiting) as waiting,
             max(x.dead) as dead, max(x.oldest_ready_age) as oldest_ready_age, bool_or(x.estimated) as estimated,
             count(x.ready) > 0 and count(x.ids_used) = 0 as is_after_gap,
             coalesce(sum(x.ids_used), 0) as ids_used, coalesce(sum(x.growth), 0) as growth,
             coalesce(sum(x.acknowledged + x.died), 0) as reported, coalesce(sum(x.failed), 0) as failed,
             coalesce(sum(x.died), 0) as died,
             jsonb_agg(x.waits) filter (where with_times and x.waits is not null) as waits,
             jsonb_agg(x.runs) filter (where with_times and x.runs is not null) as runs
        from trunkline._history x where x.queue_id = q.id and x.at between s.at and s.last) h,
      lateral (select case when (h.estimated or h.is_after_gap) and h.reported > 0 then h.reported
                           else greatest(h.ids_used - h.growth, 0) end) gone (messages)
   where s.last + interval '10 s' > q.created_at
   order by q.id, s.at
$$;

create or replace function trunkline._workers() returns table (holder text, queues text[], concurrency int)
language sql stable as $$
  select p.holder, w.queues, w.concurrency
    from trunkline._presence p, jsonb_to_recordset(p.workers) w (queues text[], concurrency int)
   where p.seen_at > now() - interval '25 seconds'
$$;
