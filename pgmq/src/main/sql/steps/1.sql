-- The tables and types of version 1. It is released, so this file never changes.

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
