-- PGMQ's names of 2023, which tutorials call without a schema. They go into public if the installer may create there.

-- Null if the name is too long.
create or replace function pgmq._first_archive_name(queue_name text) returns text language sql stable as $$
  select format('%I.%I', t.first_names_schema, 'pgmq_' || lower(queue_name) || '_archive') from pgmq._trunkline t
   where octet_length(lower(queue_name)) <= 50
$$;

create or replace function pgmq.pgmq_create(queue_name text) returns void language plpgsql as $$
declare
  archive text := pgmq._first_archive_name(queue_name);
begin
  perform pgmq.create(queue_name);
  if archive is not null and to_regclass(archive) is null then
    execute format('create view %s as select msg_id, read_ct, enqueued_at, archived_at as deleted_at, vt, message
                    from pgmq.%I', archive, 'a_' || lower(queue_name));
  end if;
end $$;

create or replace function pgmq.pgmq_send(queue_name text, message jsonb) returns bigint language sql as $$
  select pgmq.send(queue_name, message)
$$;

create or replace function pgmq.pgmq_read(queue_name text, vt int, "limit" int)
returns table (msg_id bigint, read_ct int, vt timestamptz, enqueued_at timestamptz, message jsonb) language sql as $$
  select m.msg_id, m.read_ct, m.vt, m.enqueued_at, m.message from pgmq.read($1, $2, $3) m
$$;

create or replace function pgmq.pgmq_pop(queue_name text)
returns table (msg_id bigint, read_ct int, vt timestamptz, enqueued_at timestamptz, message jsonb) language sql as $$
  select m.msg_id, m.read_ct, m.vt, m.enqueued_at, m.message from pgmq.pop(queue_name) m
$$;

create or replace function pgmq.pgmq_archive(queue_name text, msg_id bigint) returns boolean language sql as $$
  select pgmq.archive(queue_name, msg_id)
$$;

create or replace function pgmq.pgmq_delete(queue_name text, msg_id bigint) returns boolean language sql as $$
  select pgmq.delete(queue_name, msg_id)
$$;
