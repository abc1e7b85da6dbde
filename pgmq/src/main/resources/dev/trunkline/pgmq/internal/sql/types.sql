-- PGMQ's interface over Trunkline's queues. Clients call by name and scan by position, so names and orders are fixed.
-- A name that begins with an underscore is internal. What returns void is PL/pgSQL, since SQL would answer null.

do $$
begin
  if exists (select from pg_catalog.pg_depend d join pg_catalog.pg_namespace n on n.oid = d.refobjid
              where d.refclassid = 'pg_catalog.pg_namespace'::regclass and n.nspname = 'pgmq'
                and d.classid <> 'pg_catalog.pg_default_acl'::regclass) then
    raise duplicate_schema using
      message = 'this database already has a PGMQ, or something else, in the schema pgmq',
      hint = 'Nothing was changed. Move its queues over with `trunkline import-pgmq`.';
  elsif to_regnamespace('pgmq') is null then
    create schema pgmq;
  end if;
end $$;

create table pgmq._trunkline (
  version int not null,
  first_names_schema name not null  -- see first_names.sql
);
insert into pgmq._trunkline
values (1, case when to_regnamespace('public') is null then 'pgmq'
                when has_schema_privilege('public', 'create') then 'public' else 'pgmq' end);

-- How a queue was asked for, which is only reported back.
create table pgmq._kind (
  queue_id int primary key references trunkline._queue on delete cascade,
  is_partitioned boolean not null,
  is_unlogged boolean not null
);

create type pgmq.message_record as (
  msg_id bigint, read_ct int, enqueued_at timestamptz, last_read_at timestamptz, vt timestamptz, message jsonb,
  headers jsonb
);

create type pgmq.queue_record as (
  queue_name varchar, is_partitioned boolean, is_unlogged boolean, created_at timestamptz
);

create type pgmq.metrics_result as (
  queue_name text, queue_length bigint, newest_msg_age_sec int, oldest_msg_age_sec int, total_messages bigint,
  scrape_time timestamptz, queue_visible_length bigint
);

create view pgmq.meta as
select q.name::varchar as queue_name, coalesce(k.is_partitioned, false) as is_partitioned,
       coalesce(k.is_unlogged, false) as is_unlogged, q.created_at
  from trunkline._queue q left join pgmq._kind k on k.queue_id = q.id;

-- A message that waits for its key has no time yet.
create function pgmq._record(m trunkline._message) returns pgmq.message_record language sql immutable as $$
  select m.id, m.attempt, m.enqueued_at, m.claimed_at, coalesce(m.visible_at, 'infinity'), m.body, m.headers
$$;

create function pgmq._missing(what text) returns timestamptz language plpgsql as $$
begin
  raise not_null_violation using message = what || ' is null', hint = 'Give a number of seconds or a time. 0 is now.';
end $$;

create function pgmq._in(seconds int) returns timestamptz language sql as $$
  select clock_timestamp() + seconds * interval '1 second'
$$;
