-- The views q_<name> and a_<name>. Every queue has them, whichever API made it, if its name fits an identifier.

-- Writes to q_<name> go the way of the functions, so that they keep the rules of the floor and of keys.
create or replace function pgmq._write_through() returns trigger language plpgsql as $$
declare
  queue_name text := tg_argv[0];
  q trunkline._queue := pgmq._queue(queue_name, false);
  place tid;
begin
  if tg_op = 'DELETE' then
    return case when pgmq.delete(queue_name, old.msg_id) then old end;
  elsif new.msg_id is distinct from old.msg_id then
    raise generated_always using message = 'msg_id cannot be set', hint = 'Leave it out: the queue gives the ids.';
  elsif tg_op = 'INSERT' then
    new.msg_id := pgmq._send(queue_name, new.message, new.headers, new.vt);
    select (pgmq._record(m)).* into old from trunkline._message m where m.queue_id = q.id and m.id = new.msg_id;
    new.vt := old.vt;
    new.read_ct := coalesce(new.read_ct, 0);
    new.enqueued_at := coalesce(new.enqueued_at, old.enqueued_at);
    if new = old then
      return new;
    end if;
  end if;

  place := (pgmq._lock(q, array[new.msg_id])).places[1];
  -- Only what the statement changed is written. One that counts a read is a claim, and loses to any since it looked.
  update trunkline._message m
     set attempt = case when new.read_ct = old.read_ct then m.attempt else new.read_ct end,
         enqueued_at = new.enqueued_at,
         claimed_at = case when new.last_read_at is distinct from old.last_read_at then new.last_read_at
                           else m.claimed_at end,
         body = case when new.message is distinct from old.message then new.message else m.body end,
         body_text = case when new.message is not distinct from old.message then trunkline._body_text(m) end,
         root_id = null,
         headers = case when new.headers is distinct from old.headers then new.headers else m.headers end,
         bytes = case when (new.message, new.headers) is distinct from (old.message, old.headers)
                      then pgmq._bytes(new.message, new.headers) + coalesce(octet_length(m.checkpoint::text), 0)
                      else m.bytes end
   where m.ctid = place and (new.read_ct = old.read_ct or m.attempt = old.read_ct);
  if not found then
    return null;
  elsif new.vt is distinct from old.vt then
    select * into new from pgmq._set_vt(queue_name, array[new.msg_id], new.vt);
  end if;
  return new;
end $$;

create or replace function pgmq._has_views(q trunkline._queue) returns boolean language sql immutable as $$
  select octet_length(lower(q.name)) <= 61
$$;

-- SELECT FOR UPDATE passes over a union, so the join gives it a row to lock.
create or replace function pgmq._create_live_view(q trunkline._queue) returns void language plpgsql as $$
begin
  if pgmq._has_views(q) then
    execute format('create or replace view pgmq.%1$I (msg_id, read_ct, enqueued_at, last_read_at, vt, message, headers) as
                    select e.id, m.attempt, m.enqueued_at, m.claimed_at, coalesce(m.visible_at, ''infinity''), e.body, e.headers
                      from trunkline._each_message e join trunkline._message m on m.queue_id = e.queue_id and m.id = e.row_id
                     where e.queue_id = %2$s',
                   'q_' || lower(q.name), q.id);
  end if;
end $$;

-- After a restore or a move to a subscriber, those of a former queue may be there.
create or replace function pgmq._create_views(q trunkline._queue) returns void language plpgsql as $$
begin
  if not pgmq._has_views(q) then
    return;
  end if;
  perform pgmq._create_live_view(q);
  execute format('create or replace trigger write_through instead of insert or update or delete on pgmq.%I
                  for each row execute function pgmq._write_through(%L)', 'q_' || lower(q.name), q.name);
  execute format('create or replace view pgmq.%I
                    (msg_id, read_ct, enqueued_at, last_read_at, archived_at, vt, message, headers) as
                  select id, attempt, enqueued_at, claimed_at, finished_at, coalesce(visible_at, finished_at), body, headers
                    from trunkline._archive where queue_id = %s and expires_at > clock_timestamp()',
                 'a_' || lower(q.name), q.id);
end $$;

create or replace function pgmq._follow_queue() returns trigger language plpgsql as $$
begin
  if tg_op <> 'DELETE' then
    perform pgmq._create_views(new);
  elsif pgmq._has_views(old) then
    if to_regclass(pgmq._first_archive_name(old.name)) is not null then
      execute 'drop view ' || pgmq._first_archive_name(old.name);
    end if;
    execute format('drop view if exists pgmq.%I, pgmq.%I', 'q_' || lower(old.name), 'a_' || lower(old.name));
  end if;
  return null;
end $$;

-- An update of the name, to itself, is how a queue that came by logical replication gets what it lacks.
create or replace trigger pgmq_views after insert or update of name or delete on trunkline._queue
for each row execute function pgmq._follow_queue();
