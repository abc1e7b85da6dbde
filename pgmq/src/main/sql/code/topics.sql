-- Topics. A binding is a Trunkline subscription whose expression follows PGMQ's rules: * is a run of characters
-- without a dot, # is any run, and both may stand inside a word.

create or replace function pgmq._check_words(what text, given text, allowed text) returns boolean language plpgsql as $$
declare
  fault text := case when coalesce(given, '') = '' then 'cannot be NULL or empty'
                     when length(given) > 255 then 'is over 255 characters long'
                     when given !~ ('^[A-Za-z0-9_.' || allowed || '-]+$') then 'contains invalid characters'
                     when given ~ '^\.|\.\.|\.$' then 'has an empty word'
                     when given ~ '[*#]{2}' then 'has two wildcards in a row' end;
begin
  if fault is not null then
    raise '% %: %', what, fault, coalesce(to_json(left(given, 260))::text, 'null')
      using hint = format('Give words of letters, digits and _-%s, with single dots between them.', allowed);
  end if;
  return true;
end $$;

create or replace function pgmq.validate_routing_key(routing_key text) returns boolean language sql immutable as $$
  select pgmq._check_words('routing_key', routing_key, '')
$$;

create or replace function pgmq.validate_topic_pattern(pattern text) returns boolean language sql immutable as $$
  select pgmq._check_words('pattern', pattern, '*#')
$$;

-- A subscription's expression matches the topic with a dot in front.
create or replace view pgmq.topic_bindings as
select s.pattern, q.name as queue_name, s.created_at as bound_at,
       regexp_replace(s.expression, '^\^\\\.', '^') as compiled_regex
  from trunkline._subscription s join trunkline._queue q on q.id = s.queue_id;

-- Where PGMQ raises a plain error for a queue that is not there.
create or replace function pgmq._existing_queue(queue_name text) returns trunkline._queue language plpgsql as $$
begin
  return trunkline._queue_named(queue_name);
exception when undefined_table then
  raise '%', sqlerrm using hint = 'Create it first, with pgmq.create.';
end $$;

create or replace function pgmq.bind_topic(pattern text, queue_name text) returns void language plpgsql as $$
begin
  perform pgmq.validate_topic_pattern(pattern), trunkline._ids(pgmq._existing_queue(queue_name));
  insert into trunkline._subscription (queue_id, pattern, prefix, expression)
  values ((pgmq._existing_queue(queue_name)).id, pattern, substring(pattern from '^[^*#]*'),
          '^\.' || replace(replace(replace(pattern, '.', '\.'), '*', '[^.]+'), '#', '.*') || '$')
  on conflict do nothing;
end $$;

create or replace function pgmq.unbind_topic(pattern text, queue_name text) returns boolean language plpgsql as $$
begin
  if coalesce(pattern, '') = '' or coalesce(queue_name, '') = '' then
    raise 'pattern and queue_name cannot be NULL or empty';
  end if;
  delete from trunkline._subscription s using trunkline._queue q
   where q.id = s.queue_id and lower(q.name) = lower(queue_name) and s.pattern = unbind_topic.pattern;
  return found;
end $$;

create or replace function pgmq.list_topic_bindings()
returns table (pattern text, queue_name text, bound_at timestamptz, compiled_regex text) language sql stable as $$
  select * from pgmq.topic_bindings b order by b.bound_at desc, b.pattern, b.queue_name
$$;

create or replace function pgmq.list_topic_bindings(queue_name text)
returns table (pattern text, queue_name text, bound_at timestamptz, compiled_regex text) language sql stable as $$
  select * from pgmq.list_topic_bindings() b where lower(b.queue_name) = lower($1)
$$;

create or replace function pgmq.test_routing(routing_key text)
returns table (pattern text, queue_name text, compiled_regex text) language plpgsql stable as $$
begin
  perform pgmq.validate_routing_key(routing_key);
  return query
    select b.pattern, b.queue_name, b.compiled_regex
      from trunkline._subscription s join trunkline._queue q on q.id = s.queue_id
      join pgmq.topic_bindings b on b.queue_name = q.name and b.pattern = s.pattern
     where '.' || routing_key ~ s.expression order by 1, 2;
end $$;

create or replace function pgmq._send_topic(routing_key text, msgs jsonb[], headers jsonb[], vt timestamptz)
returns table (queue_name text, msg_id bigint) language plpgsql as $$
begin
  perform pgmq.validate_routing_key(routing_key), pgmq._check_batch(msgs, headers);
  return query
    select s.name, sent.id
      from (select * from trunkline._subscribers(routing_key) x (name) order by 1) s,
           pgmq._send_batch(s.name, msgs, headers, vt) sent (id);
end $$;

create or replace function pgmq.send_topic(routing_key text, msg jsonb, headers jsonb, delay int) returns int
language plpgsql as $$
begin
  if msg is null then
    raise 'msg cannot be NULL';
  elsif delay < 0 then
    raise 'delay cannot be negative: %', delay;
  end if;
  return (select count(*) from pgmq._send_topic(routing_key, array[msg], array[headers], pgmq._in(delay)));
end $$;

create or replace function pgmq.send_topic(routing_key text, msg jsonb) returns int language sql as $$
  select pgmq.send_topic(routing_key, msg, null, 0) $$;

create or replace function pgmq.send_topic(routing_key text, msg jsonb, delay int) returns int language sql as $$
  select pgmq.send_topic(routing_key, msg, null, delay) $$;

create or replace function pgmq.send_batch_topic(routing_key text, msgs jsonb[])
returns table (queue_name text, msg_id bigint) language sql as $$
  select * from pgmq._send_topic(routing_key, msgs, null, '-infinity') $$;

create or replace function pgmq.send_batch_topic(routing_key text, msgs jsonb[], headers jsonb[])
returns table (queue_name text, msg_id bigint) language sql as $$
  select * from pgmq._send_topic(routing_key, msgs, headers, '-infinity') $$;

create or replace function pgmq.send_batch_topic(routing_key text, msgs jsonb[], delay int)
returns table (queue_name text, msg_id bigint) language sql as $$
  select * from pgmq._send_topic(routing_key, msgs, null, pgmq._in(delay)) $$;

create or replace function pgmq.send_batch_topic(routing_key text, msgs jsonb[], delay timestamptz)
returns table (queue_name text, msg_id bigint) language sql as $$
  select * from pgmq._send_topic(routing_key, msgs, null, delay) $$;

create or replace function pgmq.send_batch_topic(routing_key text, msgs jsonb[], headers jsonb[], delay int)
returns table (queue_name text, msg_id bigint) language sql as $$
  select * from pgmq._send_topic(routing_key, msgs, headers, pgmq._in(delay)) $$;

create or replace function pgmq.send_batch_topic(routing_key text, msgs jsonb[], headers jsonb[], delay timestamptz)
returns table (queue_name text, msg_id bigint) language sql as $$
  select * from pgmq._send_topic(routing_key, msgs, headers, delay) $$;
