-- Queues and their settings.

create function trunkline._queue_named(queue text) returns trunkline._queue language plpgsql stable as $$
declare
  q trunkline._queue;
begin
  select * into q from trunkline._queue x where lower(x.name) = lower(queue);
  if not found then
    raise undefined_table using
      message = format('queue %s does not exist', coalesce(to_json(queue)::text, 'null')),
      hint = 'Check the name, or create the queue first.';
  end if;
  return q;
end $$;

-- For receiving and settling, which rely on each statement seeing all that has been committed.
create function trunkline._queue_to_work(queue text) returns trunkline._queue language plpgsql stable as $$
begin
  if current_setting('transaction_isolation') <> 'read committed' then
    raise invalid_transaction_state using
      message = format('this call needs READ COMMITTED, but the transaction is %s',
                       upper(current_setting('transaction_isolation'))),
      hint = 'Begin with BEGIN ISOLATION LEVEL READ COMMITTED. Only sends work at every level.';
  end if;
  return trunkline._queue_named(queue);
end $$;

-- Each queue has two sequences: 'ids', and 'wakes' (see wake.sql).
create function trunkline._sequence(purpose text, queue_id int) returns regclass language sql stable as $$
  select ('trunkline._' || purpose || '_' || queue_id::text)::regclass
$$;

create function trunkline._default_settings() returns jsonb language sql immutable as $$
  select '{"lease": "30 seconds", "max_attempts": 20, "backoff_min": "1 second", "backoff_max": "1 hour"}'::jsonb
$$;

create function trunkline._with_settings(q trunkline._queue, settings jsonb) returns trunkline._queue
language plpgsql as $$
declare
  defaults jsonb := trunkline._default_settings();
  setting text;
  given text;
  kind text;
  valid boolean;
begin
  if jsonb_typeof(settings) <> 'object' then
    perform trunkline._refuse(format('settings are a JSON %s', jsonb_typeof(settings)),
      'Give an object, such as ''{"lease": "1 minute"}''.');
  end if;
  for setting, given in select * from jsonb_each_text(settings) loop
    if not defaults ? setting then
      perform trunkline._refuse(format('there is no setting %s', to_json(setting)),
        (select 'The settings are ' || string_agg(k, ', ' order by k) || '.' from jsonb_object_keys(defaults) k));
    end if;
    kind := case when setting in ('max_attempts') then 'count'
                 when setting in ('backoff_min', 'backoff_max') then 'delay'
                 else 'period' end;
    begin
      valid := case when given is null then setting in ('max_attempts')
                    when kind = 'count' then given::int > 0
                    when kind = 'delay' then given::interval between '0' and '100 years'
                    else given::interval between '1 millisecond' and '100 years' end;
    exception when data_exception then
      valid := false;
    end;
    if not valid then
      perform trunkline._refuse(format('setting %s cannot be %s', setting, settings -> setting),
        case kind when 'count' then 'Give a whole number of 1 or more.'
                  when 'delay' then 'Give a time from 0 to 100 years, such as "30 seconds".'
                  else 'Give a time from 1 millisecond to 100 years, such as "30 seconds".' end);
    end if;
  end loop;
  q := jsonb_populate_record(q, settings);
  if q.backoff_min > q.backoff_max then
    perform trunkline._refuse(format('backoff_min (%s) is over backoff_max (%s)', q.backoff_min, q.backoff_max),
      'Set both together.');
  end if;
  return q;
end $$;

-- The queue's stored name if it exists with these settings, else null. Lets a role that may only send open a queue.
create function trunkline._queue_with(queue text, settings jsonb) returns text language sql as $$
  select q.name from trunkline._queue q
   where lower(q.name) = lower(queue)
     and case when lower(q.name) = lower(queue) then trunkline._with_settings(q, settings) = q end
$$;

create function trunkline.create_queue(queue text, settings jsonb default '{}') returns void language plpgsql as $$
declare
  q trunkline._queue;
begin
  if queue is null or length(queue) not between 1 and 100 or queue ~ '[\u0001-\u001f\u007f-\u009f]' then
    perform trunkline._refuse(format('%s is not a queue name', coalesce(to_json(left(queue, 120))::text, 'null')),
      'A name is 1 to 100 characters, none of them a control character.');
  end if;
  if trunkline._queue_with(queue, settings) is not null then
    return;
  end if;

  q := jsonb_populate_record(q, trunkline._default_settings());
  insert into trunkline._queue (name, created_at, lease, max_attempts, backoff_min, backoff_max)
  values (queue, clock_timestamp(), q.lease, q.max_attempts, q.backoff_min, q.backoff_max)
  on conflict do nothing
  returning * into q;
  if found then
    execute format('create sequence trunkline._ids_%s', q.id);
    execute format('create sequence trunkline._wakes_%s', q.id);
    insert into trunkline._upkeep (queue_id) values (q.id);
  else
    select * into strict q from trunkline._queue x where lower(x.name) = lower(queue) for no key update;
  end if;

  q := trunkline._with_settings(q, settings);
  update trunkline._queue x
     set lease = q.lease, max_attempts = q.max_attempts, backoff_min = q.backoff_min, backoff_max = q.backoff_max
   where x.id = q.id;
end $$;

create function trunkline.purge(queue text) returns bigint language plpgsql as $$
declare
  q trunkline._queue := trunkline._queue_to_work(queue);
  newest bigint := (select x.id from trunkline._message x where x.queue_id = q.id order by x.id desc limit 1);
  after bigint := 0;
  places tid[];
  messages bigint;
  purged bigint := 0;
begin
  loop
    select array_agg(m.ctid), max(m.id), count(*) filter (where not m.cancelled) into places, after, messages
      from (select x.ctid, x.id, x.cancelled from trunkline._message x
             where x.queue_id = q.id and x.id > after and x.id <= newest order by x.id limit 10000 for update) m;
    exit when places is null;
    delete from trunkline._message m where m.ctid = any (places);
    purged := purged + messages;
  end loop;
  return purged;
end $$;

create function trunkline.drop_queue(queue text) returns boolean language plpgsql as $$
declare
  q trunkline._queue;
begin
  select * into q from trunkline._queue x where lower(x.name) = lower(queue) for no key update;
  if not found then
    return false;
  end if;
  -- Waits for open senders, which hold a lock on the sequence, so that they leave no row behind.
  execute format('drop sequence trunkline._ids_%s', q.id);
  perform trunkline.purge(queue);
  delete from trunkline._dead_letter d where d.queue_id = q.id;
  delete from trunkline._queue x where x.id = q.id;
  delete from trunkline._floor f where f.queue_id = q.id;
  execute format('drop sequence trunkline._wakes_%s', q.id);
  return true;
end $$;
