-- What falls due keeps its order, a microsecond apart. Times come from _stamp, as the floor requires.
with queue as materialized (
  select q.id, q.rate_period, trunkline._stamp(q.id) as moment, ?::interval as skipped from trunkline._queue q
), rates as (
  update trunkline._rate r set claimed_at = r.claimed_at - least(q.skipped, q.rate_period)
    from queue q where r.queue_id = q.id
), moved as (
  select m.queue_id, m.id,
         greatest(m.visible_at - q.skipped,
                  q.moment + row_number() over (order by m.visible_at, m.id) * interval '1 us') as due
    from queue q join trunkline._message m on m.queue_id = q.id and m.lane > 0 and m.visible_at > q.moment
)
update trunkline._message m set visible_at = moved.due, due_at = moved.due
  from moved where m.queue_id = moved.queue_id and m.id = moved.id
