-- Tables as PGMQ's clients see them: "Orders" in the form of 1.12, and "early" with the columns of older versions.
create schema pgmq;
create table pgmq.meta (queue_name varchar, is_partitioned boolean, is_unlogged boolean, created_at timestamptz);
insert into pgmq.meta values ('Orders', false, false, '2024-01-01'), ('orders', false, false, '2024-02-01'),
                             ('early', false, true, '2024-03-01');

create table pgmq.q_orders (
  msg_id bigint generated always as identity, read_ct int default 0, enqueued_at timestamptz default now(),
  last_read_at timestamptz, vt timestamptz, message jsonb, headers jsonb);
insert into pgmq.q_orders (read_ct, last_read_at, vt, message, headers)
values (0, null, now(), '"to be archived"', null),
       (3, now(), now() + '1 hour', '"being read"', '{"h": 1}'),
       (1, now() - interval '1 day', now() - interval '1 day', '"visible again"', null),
       (0, null, now() + '1 hour', '"delayed"', null),
       (0, null, now() - interval '1 year', null, '[]'),
       (0, null, now(), '"to be deleted"', null);
create table pgmq.a_orders as
select msg_id, read_ct, enqueued_at, last_read_at, now() as archived_at, vt, message, headers
  from pgmq.q_orders where msg_id = 1;
delete from pgmq.q_orders where msg_id in (1, 6);

create table pgmq.q_early (msg_id bigserial, read_ct int, enqueued_at timestamptz, vt timestamptz, message jsonb);
insert into pgmq.q_early values (default, 0, now(), now(), '1.10');

create table pgmq.topic_bindings as
select 'logs.#' as pattern, 'Orders' as queue_name, now() as bound_at, '^logs\..*$' as compiled_regex;
create table pgmq.notify_insert_throttle as select 'early' as queue_name, 500 as throttle_interval_ms;

create type pgmq.message_record as (msg_id bigint);
create function pgmq.detach_archive(queue_name text) returns void language sql as '';
