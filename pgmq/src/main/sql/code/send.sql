-- Sending. PGMQ takes more than trunkline.send does: a null message, headers of any type, and any time.

create or replace function pgmq._bytes(msg jsonb, headers jsonb) returns int language sql as $$
  select case when jsonb_typeof(msg) <> 'null' then trunkline._message_bytes(msg, null) else 4 end
       + case when jsonb_typeof(headers) <> 'null' then trunkline._checked_bytes('headers', headers, 65536) else 0 end
$$;

create or replace function pgmq._send(queue_name text, msg jsonb, headers jsonb, vt timestamptz) returns bigint
language plpgsql as $$
declare
  q trunkline._queue;
  stamp timestamptz;
  id bigint;
begin
  -- Spelt out, since a call would show in the rate.
  select * into q from trunkline._queue x where lower(x.name) = lower(queue_name);
  if not found then
    q := pgmq._queue(queue_name, false);
  end if;
  stamp := trunkline._stamp(q.id);
  id := trunkline._insert_row(q, 3::smallint, stamp, greatest(stamp, coalesce(vt, pgmq._missing('delay'))),
                              pgmq._bytes(msg, headers), msg, null, headers);
  if q.notify_channels is not null or trunkline._has_idle_worker(q.id) then
    perform trunkline._wake_for_new(q);
  end if;
  return id;
end $$;

create or replace function pgmq._check_batch(msgs jsonb[], headers jsonb[]) returns void language plpgsql as $$
begin
  if coalesce(cardinality(msgs), 0) = 0 then
    raise 'msgs cannot be NULL or empty' using hint = 'Give at least one message.';
  elsif cardinality(headers) <> cardinality(msgs) then
    raise 'headers array length (%) must match msgs array length (%)', cardinality(headers), cardinality(msgs);
  end if;
end $$;

create or replace function pgmq._send_batch(queue_name text, msgs jsonb[], headers jsonb[], vt timestamptz)
returns setof bigint language plpgsql as $$
declare
  q trunkline._queue;
  bodies text[];
  header_texts text[];
  stamp timestamptz;
  due timestamptz;
begin
  if not coalesce(cardinality(msgs) > 0 and (headers is null or cardinality(headers) = cardinality(msgs)), false) then
    perform pgmq._check_batch(msgs, headers);
  end if;
  q := pgmq._queue(queue_name, false);
  stamp := trunkline._stamp(q.id);
  due := greatest(stamp, coalesce(vt, pgmq._missing('delay')));
  bodies := array(select case when jsonb_typeof(x.msg) <> 'null' then trunkline._checked_body(x.msg) else x.msg::text end
                    from (select unnest(msgs) as msg) x);
  if headers is not null then
    header_texts := array(select case when jsonb_typeof(h) <> 'null' then trunkline._checked_text('headers', h, 65536)
                                      else h::text end from unnest(headers) h);
  end if;
  -- Other sends may name the same time, and a pack would sort before them.
  return query select unnest(case when due = stamp then trunkline._store_batch(q, 3::smallint, stamp, due, bodies, header_texts)
                                  else trunkline._insert_rows(q, 3::smallint, stamp, due, bodies, header_texts, null) end);
  if q.notify_channels is not null or trunkline._has_idle_worker(q.id) then
    perform trunkline._wake_for_new(q);
  end if;
end $$;

-- PL/pgSQL and not SQL, which would be planned anew for every call.

create or replace function pgmq.send(queue_name text, msg jsonb) returns setof bigint language plpgsql as $$
begin return next pgmq._send(queue_name, msg, null, '-infinity'); end $$;

create or replace function pgmq.send(queue_name text, msg jsonb, headers jsonb) returns setof bigint language plpgsql as $$
begin return next pgmq._send(queue_name, msg, headers, '-infinity'); end $$;

create or replace function pgmq.send(queue_name text, msg jsonb, delay int) returns setof bigint language plpgsql as $$
begin return next pgmq._send(queue_name, msg, null, pgmq._in(delay)); end $$;

create or replace function pgmq.send(queue_name text, msg jsonb, delay timestamptz) returns setof bigint language plpgsql as $$
begin return next pgmq._send(queue_name, msg, null, delay); end $$;

create or replace function pgmq.send(queue_name text, msg jsonb, headers jsonb, delay int)
returns setof bigint language plpgsql as $$
begin return next pgmq._send(queue_name, msg, headers, pgmq._in(delay)); end $$;

create or replace function pgmq.send(queue_name text, msg jsonb, headers jsonb, delay timestamptz)
returns setof bigint language plpgsql as $$
begin return next pgmq._send(queue_name, msg, headers, delay); end $$;

create or replace function pgmq.send_batch(queue_name text, msgs jsonb[]) returns setof bigint language plpgsql as $$
begin return query select * from pgmq._send_batch(queue_name, msgs, null, '-infinity'); end $$;

create or replace function pgmq.send_batch(queue_name text, msgs jsonb[], headers jsonb[])
returns setof bigint language plpgsql as $$
begin return query select * from pgmq._send_batch(queue_name, msgs, headers, '-infinity'); end $$;

create or replace function pgmq.send_batch(queue_name text, msgs jsonb[], delay int) returns setof bigint language plpgsql as $$
begin return query select * from pgmq._send_batch(queue_name, msgs, null, pgmq._in(delay)); end $$;

create or replace function pgmq.send_batch(queue_name text, msgs jsonb[], delay timestamptz)
returns setof bigint language plpgsql as $$
begin return query select * from pgmq._send_batch(queue_name, msgs, null, delay); end $$;

create or replace function pgmq.send_batch(queue_name text, msgs jsonb[], headers jsonb[], delay int)
returns setof bigint language plpgsql as $$
begin return query select * from pgmq._send_batch(queue_name, msgs, headers, pgmq._in(delay)); end $$;

create or replace function pgmq.send_batch(queue_name text, msgs jsonb[], headers jsonb[], delay timestamptz)
returns setof bigint language plpgsql as $$
begin return query select * from pgmq._send_batch(queue_name, msgs, headers, delay); end $$;
