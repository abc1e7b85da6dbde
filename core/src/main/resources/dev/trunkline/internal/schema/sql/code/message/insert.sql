-- The only statements that put a row into _message. Each names its columns, so that a new one takes its default.
-- The caller has checked what it passes, has its times from _stamp, and wakes the workers.

-- One message, or a pack of several. Returns its id.
create or replace function trunkline._insert_row(
  q trunkline._queue, lane smallint, stamp timestamptz, due timestamptz, bytes int, body jsonb, headers jsonb,
  key text default null, bodies jsonb[] default null, member_headers jsonb[] default null)
returns bigint language plpgsql as $$
declare
  id bigint := nextval(trunkline._ids(q));
begin
  insert into trunkline._message (queue_id, id, lane, priority, visible_at, due_at, enqueued_at, expires_at, bytes,
                                  key, body, headers, members, bodies, member_headers)
  values (q.id, id, lane, lane, due, due, stamp, due + q.expire_after, bytes,
          key, body, headers, coalesce(cardinality(bodies), 1), bodies, member_headers);
  return id;
end $$;

-- A row for each message. Returns their ids, in order.
create or replace function trunkline._insert_rows(
  q trunkline._queue, lane smallint, stamp timestamptz, due timestamptz, sizes int[], bodies jsonb[], headers jsonb[],
  keys text[]) returns bigint[] language plpgsql as $$
declare
  id_sequence regclass := trunkline._ids(q);
  ids bigint[];
begin
  with added as (
    insert into trunkline._message as m
           (queue_id, id, lane, priority, visible_at, due_at, enqueued_at, expires_at, bytes, key, body, headers)
    select q.id, nextval(id_sequence), lane, lane, due, due, stamp, due + q.expire_after, given.*
      from (select unnest(sizes), unnest(keys), unnest(bodies), unnest(headers)) given
    returning m.id)
  select array_agg(added.id) into ids from added;
  return ids;
end $$;

-- A message that has its id already. Returns false if a live message has its unique key.
create or replace function trunkline._insert_unless_taken(m trunkline._message) returns boolean language plpgsql as $$
begin
  insert into trunkline._message (queue_id, id, lane, priority, visible_at, due_at, enqueued_at, expires_at, bytes,
                                  key, unique_key, body, headers, checkpoint, errors)
  values (m.queue_id, m.id, m.priority, m.priority, m.due_at, m.due_at, m.enqueued_at, m.expires_at, m.bytes,
          m.key, m.unique_key, m.body, m.headers, m.checkpoint, m.errors)
  on conflict (queue_id, unique_key) where unique_key is not null do nothing;
  return found;
end $$;

-- The members of a locked pack after the first so many, as one pack or as a row each. Returns where they are.
create or replace function trunkline._insert_rest_of_pack(place tid, kept int, as_pack boolean) returns tid[]
language plpgsql as $$
declare
  places tid[];
begin
  with added as (
    insert into trunkline._message
           (queue_id, lane, priority, visible_at, due_at, enqueued_at, claimed_at, token, holder, attempt, errors,
            expires_at, claim_id, id, bytes, members, body, headers, bodies, member_headers)
    select m.queue_id, m.lane, m.priority, m.visible_at, m.due_at, m.enqueued_at, m.claimed_at, m.token, m.holder,
           m.attempt, m.errors, m.expires_at, m.claim_id, rest.*
      from trunkline._message m, lateral (
             select m.id + kept, m.bytes - trunkline._bytes_of_first(m, kept), m.members - kept, null::jsonb,
                    null::jsonb, m.bodies[kept + 1:], m.member_headers[kept + 1:]
              where as_pack
             union all
             select one.id, trunkline._text_bytes(one.body, one.headers), 1, one.body, one.headers, null, null
               from trunkline._members(m) one where not as_pack and one.id >= m.id + kept) rest
     where m.ctid = place
    returning ctid)
  select array_agg(added.ctid) into places from added;
  return places;
end $$;

-- One message, leased for its first attempt. Returns its id.
create or replace function trunkline._insert_leased(
  q trunkline._queue, priority int, stamp timestamptz, body jsonb, headers jsonb, token bigint, holder text,
  claim_id bigint) returns bigint language plpgsql as $$
declare
  id bigint := nextval(trunkline._ids(q));
begin
  insert into trunkline._message (queue_id, id, lane, priority, visible_at, due_at, enqueued_at, claimed_at, expires_at,
                                  attempt, token, holder, claim_id, bytes, body, headers)
  values (q.id, id, 0, priority, trunkline._after(stamp, q.lease), stamp, stamp, stamp, stamp + q.expire_after,
          1, token, holder, claim_id, trunkline._message_bytes(body, headers), body, headers);
  return id;
end $$;
