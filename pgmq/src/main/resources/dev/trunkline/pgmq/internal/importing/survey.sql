-- A real PGMQ's queues, each with the queries that count its tables. Names that differ in case share one table.
select m.queue_name::text,
       format('select count(*) from pgmq.%I', 'q_' || lower(m.queue_name)),
       case when to_regclass(format('pgmq.%I', 'a_' || lower(m.queue_name))) is null then 'select 0'
            else format('select count(*) from pgmq.%I', 'a_' || lower(m.queue_name)) end,
       case when to_regclass('pgmq.topic_bindings') is null then 'select 0'
            else format('select count(distinct pattern) from pgmq.topic_bindings where lower(queue_name) = lower(%L)',
                        m.queue_name) end,
       exists (select from trunkline._queue q where lower(q.name) = lower(m.queue_name))
  from (select distinct on (lower(queue_name)) * from pgmq.meta order by lower(queue_name), created_at) m
