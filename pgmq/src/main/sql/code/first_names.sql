-- PGMQ's names of 2023, which tutorials call without a schema. They go into public if the installer may create there.

-- Null if the name is too long.
create or replace function pgmq._first_archive_name(queue_name text) returns text language sql stable as $$
  select format('%I.%I', t.first_names_schema, 'pgmq_' || lower(queue_name) || '_archive') from pgmq._trunkline t
   where octet_length(lower(queue_name)) <= 50
$$;

-- All of this schema's functions, wherever they are.
create or replace function pgmq._functions() returns table (routine regprocedure, name name) language sql stable as $$
  select p.oid::regprocedure, p.proname from pg_catalog.pg_proc p, pgmq._trunkline t
   where p.pronamespace = 'pgmq'::regnamespace
      or p.pronamespace = to_regnamespace(t.first_names_schema) and strpos(p.prosrc, ' pgmq.') > 0
         and p.proname in ('pgmq_create', 'pgmq_send', 'pgmq_read', 'pgmq_pop', 'pgmq_archive', 'pgmq_delete')
$$;

do $first_names$
declare
  home name := (select t.first_names_schema from pgmq._trunkline t);
  callers_path text := current_setting('search_path');
begin
if home = 'pgmq' then
  raise notice 'pgmq_send and the other names of 2023 are in the schema pgmq, since this role may not create in public';
elsif not has_schema_privilege(home, 'create') then
  return;  -- It has lost that right since it made them. They only pass calls on, so the old ones do.
end if;
perform set_config('search_path', home, true);

create or replace function pgmq_create(queue_name text) returns void language plpgsql as $$
declare
  archive text := pgmq._first_archive_name(queue_name);
begin
  perform pgmq.create(queue_name);
  if archive is not null and to_regclass(archive) is null then
    execute format('create view %s as select msg_id, read_ct, enqueued_at, archived_at as deleted_at, vt, message
                    from pgmq.%I', archive, 'a_' || lower(queue_name));
  end if;
end $$;

create or replace function pgmq_send(queue_name text, message jsonb) returns bigint language sql as $$
  select pgmq.send(queue_name, message)
$$;

create or replace function pgmq_read(queue_name text, vt int, "limit" int)
returns table (msg_id bigint, read_ct int, vt timestamptz, enqueued_at timestamptz, message jsonb) language sql as $$
  select m.msg_id, m.read_ct, m.vt, m.enqueued_at, m.message from pgmq.read($1, $2, $3) m
$$;

create or replace function pgmq_pop(queue_name text)
returns table (msg_id bigint, read_ct int, vt timestamptz, enqueued_at timestamptz, message jsonb) language sql as $$
  select m.msg_id, m.read_ct, m.vt, m.enqueued_at, m.message from pgmq.pop(queue_name) m
$$;

create or replace function pgmq_archive(queue_name text, msg_id bigint) returns boolean language sql as $$
  select pgmq.archive(queue_name, msg_id)
$$;

create or replace function pgmq_delete(queue_name text, msg_id bigint) returns boolean language sql as $$
  select pgmq.delete(queue_name, msg_id)
$$;

perform set_config('search_path', callers_path, true);
end $first_names$;
