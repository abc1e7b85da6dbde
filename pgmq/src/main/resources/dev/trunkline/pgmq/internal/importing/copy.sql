-- Copies the queues in pgmq_old into Trunkline. The queues are new, so they have no floor, and any time can be kept.
do $$
declare
  old record;
  q trunkline._queue;
  live regclass;
  archive regclass;
  last_id bigint;
  -- Columns that early versions lack.
  optional constant text := $query$
    select string_agg(coalesce(quote_ident(a.attname), 'null::' || wanted.type) || ' as ' || wanted.name, ', ')
      from (values ('last_read_at', 'timestamptz'), ('headers', 'jsonb')) wanted (name, type)
      left join pg_attribute a on a.attrelid = $1 and a.attname = wanted.name $query$;
  columns text;
begin
  for old in select distinct on (lower(queue_name)) * from pgmq_old.meta order by lower(queue_name), created_at loop
    perform pgmq._create(old.queue_name, old.is_partitioned, old.is_unlogged, null);
    update trunkline._queue x set created_at = old.created_at where x.name = old.queue_name returning * into strict q;
    live := format('pgmq_old.%I', 'q_' || lower(q.name));
    archive := to_regclass(format('pgmq_old.%I', 'a_' || lower(q.name)));

    execute optional into columns using live;
    execute format($copy$
      insert into trunkline._message (queue_id, id, lane, priority, token, attempt, visible_at, due_at, enqueued_at,
                                      claimed_at, bytes, body, headers)
      select $1, msg_id, case when read_ct > 0 then 0 else 3 end, 3, case when read_ct > 0 then $2 end, read_ct,
             greatest(vt, 'epoch'), greatest(case when read_ct > 0 then enqueued_at else vt end, 'epoch'), enqueued_at,
             last_read_at, trunkline._text_bytes(message, headers), message, headers
        from (select msg_id, read_ct, vt, enqueued_at, message, %s from %s) m $copy$, columns, live)
      using q.id, nextval('trunkline._tokens');

    if archive is not null then
      execute optional into columns using archive;
      execute format($copy$
        insert into trunkline._archive (queue_id, id, attempt, priority, enqueued_at, due_at, claimed_at, visible_at,
                                        finished_at, expires_at, expires_on, body, headers)
        select $1, msg_id, read_ct, 3, enqueued_at, enqueued_at, last_read_at, vt, archived_at, 'infinity', 'infinity',
               message, headers
          from (select msg_id, read_ct, vt, enqueued_at, archived_at, message, %s from %s) a $copy$, columns, archive)
        using q.id;
    end if;

    last_id := greatest(pg_sequence_last_value(pg_get_serial_sequence(live::text, 'msg_id')::regclass),
                        (select max(m.id) from trunkline._message m where m.queue_id = q.id),
                        (select max(a.id) from trunkline._archive a where a.queue_id = q.id));
    if last_id > 0 then
      perform setval(trunkline._sequence('ids', q.id), last_id);
    end if;
  end loop;

  if to_regclass('pgmq_old.topic_bindings') is not null then
    for old in select * from pgmq_old.topic_bindings loop
      perform pgmq.bind_topic(old.pattern, old.queue_name);
      q := trunkline._queue_named(old.queue_name);
      update trunkline._subscription s set created_at = old.bound_at
       where s.queue_id = q.id and s.pattern = old.pattern;
    end loop;
  end if;
  if to_regclass('pgmq_old.notify_insert_throttle') is not null then
    perform pgmq.enable_notify_insert(t.queue_name, t.throttle_interval_ms) from pgmq_old.notify_insert_throttle t;
  end if;
end $$
