-- Looking at queues.

create or replace view trunkline.queues as
select q.name as queue, q.created_at, q.lease, q.max_attempts, q.backoff_min, q.backoff_max, q.packed, q.once_for,
       q.archive_for, q.expire_after, q.unique_for, q.max_leased, q.max_per_key, q.rate_limit, q.rate_period, q.paused
  from trunkline._queue q;

create or replace view trunkline.messages as
select q.name as queue, m.id,
       case when m.visible_at is null then 'waiting' when m.visible_at <= (select clock_timestamp()) then 'ready'
            when m.lane = 0 then 'leased' else 'delayed' end as state,
       m.attempt, m.body, m.headers, m.priority::int, m.enqueued_at, m.visible_at, m.claimed_at, m.holder,
       m.checkpoint, m.errors -> -1 ->> 'error' as error, coalesce(m.errors, '[]') as errors,
       m.key, m.unique_key, m.expires_at
  from trunkline._queue q, lateral (
         -- Two branches, so that a look-up by id uses the index for all but the packs.
         select x.id, x.body, x.headers, x.lane, x.priority, x.attempt, x.enqueued_at, x.visible_at, x.claimed_at,
                x.holder, x.checkpoint, x.errors, x.key, x.unique_key, x.expires_at
           from trunkline._message x where x.queue_id = q.id and x.bodies is null and not x.cancelled
         union all
         select generate_series(x.id, x.id + x.members - 1), unnest(x.bodies), unnest(x.member_headers), x.lane,
                x.priority, x.attempt, x.enqueued_at, x.visible_at, x.claimed_at, x.holder, x.checkpoint, x.errors,
                x.key, x.unique_key, x.expires_at
           from trunkline._message x where x.queue_id = q.id and x.bodies is not null and q.packed) m;

create or replace view trunkline.dead_letters as
select q.name as queue, d.id, 'dead'::text as state, d.attempt, d.body, d.headers, d.priority::int, d.enqueued_at,
       d.died_at, d.checkpoint, d.errors -> -1 ->> 'error' as error, d.errors, d.key, d.unique_key
  from trunkline._dead_letter d join trunkline._queue q on q.id = d.queue_id;

create or replace view trunkline.archived as
select q.name as queue, a.id, 'archived'::text as state, a.attempt, a.body, a.headers, a.priority::int, a.key,
       a.enqueued_at, a.claimed_at, a.finished_at, a.claimed_at - a.due_at as waited,
       a.finished_at - a.claimed_at as ran, a.expires_at
  from trunkline._archive a join trunkline._queue q on q.id = a.queue_id
 where a.expires_at > (select clock_timestamp());

create or replace view trunkline.subscriptions as
select q.name as queue, s.pattern from trunkline._subscription s join trunkline._queue q on q.id = s.queue_id;

create or replace view trunkline.schedules as
select s.name as schedule, q.name as queue, s.cron, s.zone, s.every, s.missed as missed_runs, s.next_at, s.last_at,
       s.body, s.headers
  from trunkline._schedule s join trunkline._queue q on q.id = s.queue_id;
