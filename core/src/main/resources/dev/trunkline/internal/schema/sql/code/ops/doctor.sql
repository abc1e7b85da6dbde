-- What is wrong, and what to do about it. The cost does not grow with the number of messages.

create or replace function trunkline._spoken(age interval) returns text language sql immutable as $$
  select case when s < 120 then s || ' s' when s < 7200 then s / 60 || ' min' else s / 3600 || ' h' end
    from (select floor(date_part('epoch', age))::bigint) t (s)
$$;

-- Only what every role may see of a session, and never its query.
create or replace function trunkline._session_named(pid int) returns text language sql stable as $$
  select format('Session %s (%s)', a.pid, concat_ws(', ', 'user ' || a.usename, 'database ' || a.datname,
                                                    'application ' || nullif(a.application_name, '')))
    from pg_stat_activity a where a.pid = $1
$$;

-- An ordinary role is not told when the transactions of others began, and a replica has none. Those are judged by
-- how many transactions have passed them.
create or replace function trunkline._vacuum_blockers(patience interval) returns setof trunkline._finding language sql as $$
  with writers as (
    select backend_xid as xid from pg_stat_activity union all select transaction from pg_prepared_xacts
  ), blockers (who, open_for, behind, abandoned, advice) as (
    select trunkline._session_named(a.pid), clock_timestamp() - a.xact_start,
           -- Every snapshot is as old as the oldest open writer, who alone is to blame.
           greatest(age(a.backend_xid),
                    case when not exists (select from writers w where w.xid = a.backend_xmin)
                         then age(a.backend_xmin) end, 0), false,
           case when a.datname is null then 'End the long query on that replica, or turn its hot_standby_feedback off.'
                else format('Let it finish, or end it: select pg_terminate_backend(%s);', a.pid) end
      from pg_stat_activity a
     where a.pid <> pg_backend_pid() and a.pid not in (select v.pid from pg_stat_progress_vacuum v)
       -- A snapshot in another database holds nothing back here, but a write does.
       and (a.backend_xid is not null
            or a.backend_xmin is not null and coalesce(a.datname = current_database(), true))
    union all
    select format('Prepared transaction %L (database %s)', p.gid, p.database), clock_timestamp() - p.prepared,
           age(p.transaction), false,
           format('Have its transaction manager finish it, or in that database: commit prepared %1$L; '
                  'or rollback prepared %1$L;', p.gid)
      from pg_prepared_xacts p
    union all
    select format('Replication slot %s (%s)', s.slot_name, case when s.active then 'in use' else 'not in use' end),
           null, greatest(age(s.xmin), age(s.catalog_xmin)), not s.active,
           format('Let its replica or consumer catch up, or if that is gone: select pg_drop_replication_slot(%L);',
                  s.slot_name)
      from pg_replication_slots s where s.xmin is not null or s.catalog_xmin is not null and not s.active
  )
  select case when coalesce(open_for > patience, abandoned or behind >= 100000) then 'problem' else 'note' end,
         format('%s has held vacuum back for %s. The queues'' tables grow until it lets go.',
                who, coalesce(trunkline._spoken(open_for),
                              behind || ' transaction' || case when behind = 1 then '' else 's' end)),
         advice, 'vacuum_blocked', null
    from blockers where open_for > patience or abandoned or behind >= 10000
$$;

-- The announcements of floor.sql, which carry their own time. A prepared transaction's have no session.
create or replace function trunkline._open_senders(patience interval) returns setof trunkline._finding language sql as $$
  select 'problem',
         format('%s wrote to %s %s ago and has not committed. Its messages wait, and so does vacuum.',
                coalesce(trunkline._session_named(l.pid), 'A prepared transaction'),
                coalesce('queue ' || q.name, 'many queues'), trunkline._spoken(t.age)),
         case when l.pid is null then 'Find it in pg_prepared_xacts, and commit it or roll it back.'
              else format('Send at the end of a long transaction. To end this one and undo its sends: '
                          'select pg_terminate_backend(%s);', l.pid) end,
         'open_sender', q.name
    from pg_locks l left join trunkline._queue q on l.classid::bigint = trunkline._announcement_lock(q.id),
         clock_timestamp() moment, lateral (select moment - trunkline._announced_at(l.objid, moment)) t (age)
   where l.locktype = 'advisory' and l.objsubid = 2
     and (q.id is not null or l.classid = trunkline._announcement_lock(0))
     and l.database = (select d.oid from pg_database d where d.datname = current_database())
     and l.pid is distinct from pg_backend_pid() and t.age > patience
$$;

create or replace function trunkline._bloat(patience interval) returns setof trunkline._finding language sql as $$
  select case when coalesce(greatest(s.last_vacuum, s.last_autovacuum), (select min(created_at) from trunkline._queue))
                   < clock_timestamp() - 10 * patience then 'problem' else 'note' end,
         format('Table %s has about %s dead rows, and %s live ones.', s.relid::regclass, s.n_dead_tup, s.n_live_tup),
         format('End whatever holds vacuum back, then: vacuum %s; If it recurs, raise autovacuum_max_workers.',
                s.relid::regclass),
         'bloat', null
    from pg_stat_all_tables s where s.schemaname = 'trunkline' and s.n_dead_tup >= greatest(100000, s.n_live_tup)
  union all
  select 'note',
         format('Table %s takes %s for about %s rows.', c.oid::regclass,
                pg_size_pretty(c.relpages * current_setting('block_size')::bigint), c.reltuples::bigint),
         format('New rows reuse the space. To give it back, at the price of stopping all queues meanwhile: '
                'vacuum full %s;', c.oid::regclass),
         'bloat', null
    from pg_class c
   where c.relnamespace = 'trunkline'::regnamespace and c.relkind = 'r'
     and c.relpages >= 8192 and c.reltuples between 0 and c.relpages / 10
$$;

create or replace function trunkline._harmful_settings() returns setof trunkline._finding language sql as $$
  select r.severity, format('%s is %s: %s.', r.name, current_setting(r.name), r.harm),
         case when s.source in ('database', 'user', 'database user', 'client', 'session', 'command line')
              then format('Set it to %L where it is now set: for the %s.', r.better, s.source)
              else format('As a superuser: alter system set %s = %L; select pg_reload_conf();', r.name, r.better) end,
         'setting', null
    from (values
      ('problem', 'fsync', 'on', 'a power cut can lose messages and corrupt the database'),
      ('problem', 'synchronous_commit', 'on', 'a crash can lose messages whose send had returned'),
      ('note', 'full_page_writes', 'on', 'on most file systems a power cut can corrupt the database'),
      ('problem', 'autovacuum', 'on', 'the rows of finished messages are never removed'),
      ('problem', 'track_counts', 'on', 'autovacuum cannot see that there is work to do'),
      ('note', 'autovacuum_naptime', '1min', 'the rows of finished messages pile up between vacuums'),
      ('note', 'default_transaction_isolation', 'read committed',
       'receiving and settling from SQL are refused unless the transaction asks for READ COMMITTED')
    ) r (severity, name, better, harm) join pg_settings s on s.name = r.name
   where case r.name when 'autovacuum_naptime' then s.setting::int > 300
                     when 'default_transaction_isolation' then s.setting <> r.better
                     else s.setting = 'off' end
  union all
  select 'problem', format('Autovacuum is turned off for table %s.', c.oid::regclass),
         format('As its owner: alter table %s reset (autovacuum_enabled);', c.oid::regclass), 'setting', null
    from pg_class c, pg_options_to_table(c.reloptions) o
   where c.relnamespace = 'trunkline'::regnamespace
     and case when o.option_name = 'autovacuum_enabled' then not o.option_value::boolean end
$$;

-- The catalogs have few indexes, so this undoes what access.sql tells the planner.
create or replace function trunkline._server_findings(patience interval) returns setof trunkline._finding language sql
set enable_seqscan = on set enable_bitmapscan = on set enable_sort = on
set enable_hashjoin = on set enable_mergejoin = on set enable_material = on as $$
  select pg_stat_clear_snapshot();
  select * from trunkline._vacuum_blockers(patience) union all select * from trunkline._open_senders(patience)
  union all select * from trunkline._bloat(patience) union all select * from trunkline._harmful_settings()
$$;

-- When the queue's first message is or was due. Null if it has none.
create or replace function trunkline._first_due(queue_id int) returns timestamptz language sql stable as $$
  select min(head.visible_at)
    from trunkline._floor_of($1) f, trunkline._lanes(f) l, lateral (
      select m.visible_at from trunkline._message m
       where m.queue_id = $1 and m.lane = l.lane
         and m.visible_at is not null and (m.visible_at, m.id) >= (l.visible_at, l.id)
       order by m.visible_at, m.id limit 1) head
$$;

create or replace function trunkline._backlog(q trunkline._queue, patience interval) returns setof trunkline._finding
language plpgsql as $$
declare
  moment timestamptz := clock_timestamp();
  waited interval := moment - trunkline._first_due(q.id);
  backlog text := format('Queue %s has had a message ready for %s', q.name, trunkline._spoken(waited));
begin
  if waited is null or waited <= patience then
    return;
  elsif q.paused then
    return query select 'note', backlog || ', and is paused.', 'Resume it when it should go on.', 'paused', q.name;
  -- Workers leave no record, but their claims do: a floor that has risen, a lease, or a limit that is used up.
  elsif (trunkline._floor_of(q.id)).raised_at > moment - patience
     or (select m.visible_at from trunkline._message m
          where m.queue_id = q.id and m.lane = 0 and m.visible_at > moment
          order by m.visible_at desc, m.id desc limit 1) is not null
     or trunkline._opens_at(q, moment) is not null then
    return query select 'note', backlog || ', though it has workers.',
      'If that is too long, add workers, or raise their concurrency or the queue''s limits.', 'backlog', q.name;
  else
    return query select 'problem', backlog || ', and no worker is taking any.',
      'Start a worker, such as `trunkline work`, or see in its log why it has stopped.', 'no_worker', q.name;
  end if;
end $$;

-- Only a note while the neglected queues are empty and keep nothing for a time.
create or replace function trunkline._neglect(patience interval) returns setof trunkline._finding language sql as $$
  select case when bool_or(coalesce(q.archive_for, q.unique_for) is not null or trunkline._first_due(q.id) is not null)
              then 'problem' else 'note' end,
         format('Maintenance has not run for %s. Until it does, nothing expires and the archive is not trimmed.',
                trunkline._spoken(clock_timestamp() - min(greatest(u.next_at, q.created_at)))),
         'Keep a worker or `trunkline serve` running, or call trunkline.maintain() every few seconds.',
         'maintenance', null
    from trunkline._upkeep u join trunkline._queue q on q.id = u.queue_id
   where greatest(u.next_at, q.created_at) < clock_timestamp() - patience
  having count(*) > 0
$$;

create or replace function trunkline._overdue_schedules(patience interval) returns setof trunkline._finding language sql as $$
  select 'problem',
         format('Schedule %s was due %s ago, and %s.', s.name, trunkline._spoken(clock_timestamp() - s.next_at),
                case when zone.unknown then format('its time zone %s is unknown', s.zone) else 'nothing has fired it' end),
         case when zone.unknown
              then 'Set the schedule again with a zone such as Europe/London. If the zone is a new one, update Java.'
              else 'Keep a worker or `trunkline serve` running. Calling trunkline.maintain() does not fire schedules. '
                   'If one is running, its log says why, such as a time zone that its Java does not know.' end,
         'schedule', q.name
    from trunkline._schedule s join trunkline._queue q on q.id = s.queue_id,
         -- Java also takes offsets, which PostgreSQL does not list.
         lateral (select s.zone !~ '^(Z|UT|(UTC?|GMT)?[+-][0-9:]+)$'
                         and s.zone not in (select z.name from pg_timezone_names z)) zone (unknown)
   where s.next_at < clock_timestamp() - patience
$$;

create or replace function trunkline._deaths() returns setof trunkline._finding language sql as $$
  select 'note',
         format('Queue %s has %s.', q.name, case d.count when 1 then 'a dead letter'
                                              when 1001 then 'over 1000 dead letters'
                                              else d.count || ' dead letters' end),
         'See why with `trunkline dead`, then redrive or discard them.', 'dead_letters', q.name
    from trunkline._queue q, lateral (
           select count(*) from (select from trunkline._dead_letter x where x.queue_id = q.id limit 1001) few) d
   where d.count > 0
$$;

create or replace function trunkline.doctor(patience interval default '1 minute')
returns table (severity text, finding text, advice text, kind text, queue text) language plpgsql as $$
begin
  if patience is null or patience < '0' then
    perform trunkline._refuse('patience is null or negative', 'Give a time such as ''1 minute''.');
  end if;
  -- Other people chose the names in these texts, and a terminal will show them.
  return query
    select f.severity, regexp_replace(f.finding, '[[:cntrl:]]', '?', 'g'),
           regexp_replace(f.advice, '[[:cntrl:]]', '?', 'g'), f.kind, f.queue
      from (select * from trunkline._server_findings(patience)
            union all select b.* from trunkline._queue q, trunkline._backlog(q, patience) b
            union all select * from trunkline._neglect(patience)
            union all select * from trunkline._overdue_schedules(patience)
            union all select * from trunkline._deaths()) f
     order by f.severity = 'note', f.kind, f.queue, f.finding;
end $$;
