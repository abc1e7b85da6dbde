-- The archive. A row goes to the partition of the day on which it expires, so that retention is a dropped table.
-- If maintenance has not made that partition, or the row never expires, it goes to _archive_rest.

create or replace function trunkline._archive_partition(day date) returns text language sql stable as $$
  select 'trunkline._archive_' || to_char(day, 'YYYYMMDD')
$$;

-- Copies rows that the caller has locked: all of their messages, or those with the chosen ids.
create or replace function trunkline._keep(q trunkline._queue, places tid[], chosen bigint[]) returns void language plpgsql as $$
declare
  moment timestamptz := clock_timestamp();
  expiry timestamptz := coalesce(moment + q.archive_for, 'infinity');
  day date := (expiry at time zone 'UTC')::date;
begin
  -- The partition is looked for under the statement's lock, so that it can neither come nor go meanwhile.
  insert into trunkline._archive (expires_on, expires_at, queue_id, id, enqueued_at, due_at, claimed_at, visible_at,
                                  finished_at, attempt, priority, key, body, headers)
  select (select case when to_regclass(trunkline._archive_partition(day)) is null then 'infinity' else day end),
         expiry, q.id, one.id, m.enqueued_at, m.due_at, m.claimed_at, m.visible_at, moment, m.attempt, m.priority,
         m.key, one.body, one.headers
    from trunkline._message m, trunkline._members(m) one
   where m.ctid = any (places) and (chosen is null or one.id in (select unnest(chosen)));
end $$;

create or replace function trunkline.archive(queue text, id bigint, token bigint) returns boolean language plpgsql as $$
begin
  return trunkline._ack(queue, array[id], array[token], archived => array[id]) is not null;
end $$;

create or replace function trunkline._resend(q trunkline._queue, kept refcursor) returns bigint language plpgsql as $$
declare
  stamp timestamptz := trunkline._stamp(q.id);
  a record;
  sent bigint := 0;
begin
  loop
    fetch kept into a;
    exit when not found;
    perform trunkline._insert_row(q, a.priority, stamp, stamp, trunkline._text_bytes(a.body, a.headers), a.body,
                                  a.headers, a.key);
    sent := sent + 1;
  end loop;
  close kept;
  perform trunkline._wake_for_new(q);
  return sent;
end $$;

create or replace function trunkline.replay(queue text, ids bigint[]) returns bigint language plpgsql as $$
declare
  q trunkline._queue := trunkline._queue_to_work(queue);
  moment timestamptz := clock_timestamp();
  kept refcursor;
begin
  open kept no scroll for
    select a.* from (select distinct unnest(ids) as id order by 1) given,
           lateral (select x.priority, x.key, x.body, x.headers from trunkline._archive x
                     where x.queue_id = q.id and x.id between given.id and given.id and x.expires_at > moment
                     order by x.id limit 1) a;
  return trunkline._resend(q, kept);
end $$;

create or replace function trunkline.replay_range(queue text, since timestamptz, until timestamptz default 'infinity')
returns bigint language plpgsql as $$
declare
  q trunkline._queue := trunkline._queue_to_work(queue);
  moment timestamptz := clock_timestamp();
  kept refcursor;
begin
  if not coalesce(since <= until, false) then
    perform trunkline._refuse(format('%L to %L is not a range of time', since, until),
      'Give since before until. Either may be ''-infinity'' or ''infinity''.');
  end if;
  open kept no scroll for
    select a.priority, a.key, a.body, a.headers from trunkline._archive a
     where a.queue_id = q.id and a.finished_at >= since and a.finished_at < until and a.expires_at > moment
     order by a.finished_at, a.id;
  return trunkline._resend(q, kept);
end $$;

-- Returns true if there may be more.
create or replace function trunkline._trim_archive_rest() returns boolean language plpgsql as $$
declare
  moment timestamptz := clock_timestamp();
  expired tid[] := array(select a.ctid from trunkline._archive_rest a
                          where a.expires_at <= moment and a.expires_at < 'infinity'
                          order by a.expires_at limit 10000 for update skip locked);
begin
  delete from trunkline._archive_rest a where a.ctid = any (expired);
  return cardinality(expired) = 10000;
end $$;

-- Makes the partitions for today's and tomorrow's acknowledgements, and drops the expired ones. That locks out all
-- archiving, so the caller must commit at once if this returns true. While a reader such as pg_dump is in the way,
-- it gives up after 100 ms and tries again in a minute.
create or replace function trunkline._turn_archive() returns boolean language plpgsql set lock_timeout = '100 ms' as $$
declare
  moment timestamptz := clock_timestamp();
  changes text[];
  change text;
begin
  perform from trunkline._archive_upkeep u where u.failed_at not between moment - interval '1 minute' and moment
      for update skip locked;
  if not found then
    return false;
  end if;
  changes := array(
    select distinct format('create table %1$s partition of trunkline._archive for values in (%2$L);
                            alter table %1$s replica identity full',
                           trunkline._archive_partition(d.day), to_char(d.day, 'YYYY-MM-DD'))
      from trunkline._queue q, generate_series(0, 1) ahead,
           lateral (select ((moment + q.archive_for) at time zone 'UTC')::date + ahead) d (day)
     where q.archive_for is not null and to_regclass(trunkline._archive_partition(d.day)) is null
    union all
    select 'drop table trunkline.' || c.relname from pg_inherits i join pg_class c on c.oid = i.inhrelid
     where i.inhparent = 'trunkline._archive'::regclass and c.relname ~ '^_archive_\d{8}$'
       and 'trunkline.' || c.relname < trunkline._archive_partition((moment at time zone 'UTC')::date));
  if changes = '{}' then
    return false;
  end if;
  begin
    lock trunkline._archive;
    foreach change in array changes[:20] loop
      execute change;
    end loop;
  exception when lock_not_available then
    update trunkline._archive_upkeep set failed_at = moment;
  end;
  return true;
end $$;
