-- Finding, creating, measuring and removing queues.

create or replace function pgmq.validate_queue_name(queue_name text) returns void language plpgsql as $$
begin
  if length(queue_name) > 47 then
    raise 'queue name is too long: % characters', length(queue_name) using hint = 'Give at most 47.';
  end if;
end $$;

create or replace function pgmq.format_table_name(queue_name text, prefix text) returns text language plpgsql as $$
begin
  if queue_name ~ '[$;'']|--' then
    raise 'queue name % contains invalid characters', to_json(queue_name) using hint = 'Leave out $, ;, -- and ''.';
  end if;
  return lower(prefix || '_' || queue_name);
end $$;

create or replace function pgmq.acquire_queue_lock(queue_name text) returns void language plpgsql as $$
begin
  perform pg_advisory_xact_lock(hashtextextended('pgmq ' || lower(queue_name), 0));
end $$;

create or replace function pgmq._queue(queue_name text, to_read boolean) returns trunkline._queue language plpgsql stable as $$
declare
  q trunkline._queue;
begin
  select * into q from trunkline._queue x
   where lower(x.name) = lower(queue_name)
     and (not to_read or current_setting('transaction_isolation') = 'read committed');
  if not found then
    -- One of these says why.
    perform pgmq.format_table_name(queue_name, 'q');
    perform trunkline._queue_named(queue_name);
    return trunkline._queue_to_work(queue_name);
  end if;
  return q;
end $$;

-- An interval given as a count of ids has no meaning here, and gives null.
create or replace function pgmq._as_time(time_or_count text) returns interval language sql stable as $$
  select case when time_or_count !~ '^\s*\d+\s*$' then time_or_count::interval end
$$;

create or replace function pgmq._create(queue_name text, partitioned boolean, unlogged boolean, archive_for interval)
returns void language plpgsql as $$
begin
  perform pgmq.validate_queue_name(queue_name), pgmq.format_table_name(queue_name, 'q');
  for attempt in 1..2 loop
    if exists (select from trunkline._queue q where lower(q.name) = lower(queue_name)) then
      return;
    end if;
    perform pgmq.acquire_queue_lock(queue_name);
  end loop;
  perform trunkline.create_queue(queue_name, jsonb_build_object('max_attempts', null, 'archive_for', archive_for));
  insert into pgmq._kind values ((trunkline._queue_named(queue_name)).id, partitioned, unlogged) on conflict do nothing;
end $$;

create or replace function pgmq.create(queue_name text) returns void language plpgsql as $$
begin
  perform pgmq._create(queue_name, false, false, null);
end $$;

create or replace function pgmq.create_non_partitioned(queue_name text) returns void language plpgsql as $$
begin
  perform pgmq._create(queue_name, false, false, null);
end $$;

create or replace function pgmq.create_unlogged(queue_name text) returns void language plpgsql as $$
begin
  perform pgmq._create(queue_name, false, true, null);
end $$;

create or replace function pgmq.create_partitioned(
  queue_name text, partition_interval text default '10000', retention_interval text default '100000',
  premake int default 4) returns void language plpgsql as $$
begin
  perform pgmq._as_time(partition_interval);
  perform pgmq._create(queue_name, true, false, pgmq._as_time(retention_interval));
end $$;

create or replace function pgmq.convert_archive_partitioned(
  table_name text, partition_interval text default '10000', retention_interval text default '100000',
  leading_partition int default 10) returns void language plpgsql as $$
declare
  q trunkline._queue := pgmq._queue(table_name, false);
  retention interval := pgmq._as_time(retention_interval);
begin
  perform pgmq._as_time(partition_interval);
  if retention is not null then
    perform trunkline.create_queue(q.name, jsonb_build_object('archive_for', retention));
    update trunkline._archive_rest a set expires_at = a.finished_at + retention
     where a.queue_id = q.id and a.expires_at = 'infinity';
  end if;
end $$;

create or replace function pgmq.drop_queue(queue_name text) returns boolean language plpgsql as $$
begin
  perform pgmq.format_table_name(queue_name, 'q'), pgmq.acquire_queue_lock(queue_name);
  if trunkline.drop_queue(queue_name) then
    return true;
  end if;
  raise notice 'queue % does not exist', to_json(queue_name);
  return false;
end $$;

create or replace function pgmq.drop_queue(queue_name text, partitioned boolean) returns boolean language sql as $$
  select pgmq.drop_queue(queue_name)
$$;

create or replace function pgmq.purge_queue(queue_name text) returns bigint language sql as $$
  select trunkline.purge((pgmq._queue(queue_name, true)).name)
$$;

-- It once took the archive out of the extension, and does nothing in PGMQ either.
create or replace function pgmq.detach_archive(queue_name text) returns void language plpgsql as $$
begin
  perform pgmq.format_table_name(queue_name, 'a');
end $$;

create or replace function pgmq.list_queues() returns setof pgmq.queue_record language sql as $$
  select * from pgmq.meta m order by m.created_at, m.queue_name
$$;

create or replace function pgmq.metrics(queue_name text) returns pgmq.metrics_result language plpgsql as $$
declare
  q trunkline._queue := pgmq._queue(queue_name, false);
  moment timestamptz := clock_timestamp();
  result pgmq.metrics_result;
begin
  select queue_name, coalesce(sum(s.messages), 0), date_part('epoch', moment - max(m.enqueued_at)),
         date_part('epoch', moment - min(m.enqueued_at)),
         greatest(pg_sequence_last_value(trunkline._sequence('ids', q.id)),
                  max(coalesce(m.first_id, m.id) + m.members - 1), 0), moment,
         coalesce(sum(s.messages) filter (where m.visible_at <= moment), 0)
    into result
    from trunkline._message m, trunkline._size(m.queue_id, m.id, m.members) s where m.queue_id = q.id and not m.cancelled and s.messages > 0;
  return result;
end $$;

create or replace function pgmq.metrics_all() returns setof pgmq.metrics_result language sql as $$
  select m.* from pgmq.list_queues() q, pgmq.metrics(q.queue_name) m
$$;
