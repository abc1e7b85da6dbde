-- Dead letters: messages that ran out of attempts or failed for good.

-- A message keeps the errors of its last 5 failed attempts, oldest first.
create function trunkline._with_error(errors jsonb, attempt int, error text) returns jsonb language plpgsql as $$
begin
  return case when jsonb_array_length(errors) >= 5 then errors - 0 else coalesce(errors, '[]') end
      || jsonb_build_object('attempt', attempt, 'at', clock_timestamp(), 'error', left(coalesce(error, ''), 8000));
end $$;

-- Turns rows that the caller has locked into dead letters, each with its last error.
create function trunkline._bury(q trunkline._queue, places tid[], reasons text[]) returns void language plpgsql as $$
begin
  insert into trunkline._dead_letter
         (queue_id, id, enqueued_at, died_at, attempt, bytes, priority, body, headers, checkpoint, errors)
  select m.queue_id, one.id, m.enqueued_at, clock_timestamp(), m.attempt,
         case when m.bodies is null then m.bytes else trunkline._text_bytes(one.body, one.headers) end, m.priority,
         one.body, one.headers, m.checkpoint, trunkline._with_error(m.errors, m.attempt, given.reason)
    from unnest(places, reasons) given (place, reason) join trunkline._message m on m.ctid = given.place,
         trunkline._members(m) one;
  perform trunkline._remove(q, places);
end $$;

create function trunkline.redrive(queue text, ids bigint[]) returns bigint language plpgsql as $$
declare
  q trunkline._queue := trunkline._queue_to_work(queue);
  stamp timestamptz := trunkline._stamp(q.id);
  places tid[];
  redriven bigint;
begin
  -- Holds off drop_queue, as a send does.
  perform pg_sequence_last_value(trunkline._sequence('ids', q.id));
  places := array(
    select d.ctid from (select unnest(ids) as id order by 1) given,
           lateral (select x.ctid from trunkline._dead_letter x
                     where x.queue_id = q.id and x.id = given.id for update) d);
  with revived as (delete from trunkline._dead_letter d where d.ctid = any (places) returning d.*)
  insert into trunkline._message
         (queue_id, id, lane, priority, visible_at, due_at, enqueued_at, bytes, body, headers, checkpoint, errors)
  select q.id, r.id, r.priority, r.priority, stamp, stamp, r.enqueued_at, r.bytes, r.body, r.headers, r.checkpoint,
         r.errors
    from revived r;
  get diagnostics redriven = row_count;
  perform trunkline._wake(q);
  return redriven;
end $$;

create function trunkline.redrive_all(queue text) returns bigint language plpgsql as $$
declare
  q trunkline._queue := trunkline._queue_to_work(queue);
  ids bigint[] := '{0}';
  redriven bigint := 0;
begin
  loop
    ids := array(select d.id from trunkline._dead_letter d
                  where d.queue_id = q.id and d.id > ids[cardinality(ids)] order by d.id limit 10000);
    exit when ids = '{}';
    redriven := redriven + trunkline.redrive(queue, ids);
  end loop;
  return redriven;
end $$;
