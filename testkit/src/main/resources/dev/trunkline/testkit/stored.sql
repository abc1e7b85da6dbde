-- Every live message and dead letter.
select q.name as queue, x.*
  from trunkline._queue q, lateral (
         select one.id, one.body, one.headers, m.key, m.unique_key, m.priority,
                (extract(epoch from m.due_at - m.enqueued_at) * 1e6)::bigint as delay_micros
           from trunkline._message m, trunkline._members(m) one where m.queue_id = q.id and not m.cancelled
         union all
         select d.id, d.body, d.headers, d.key, d.unique_key, d.priority, 0
           from trunkline._dead_letter d where d.queue_id = q.id) x
