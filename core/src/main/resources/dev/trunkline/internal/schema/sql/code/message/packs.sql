-- Packs: on a packed queue, up to 1,024 messages that were sent together share one row.
-- The queue's ids step by 1,024, and a member's id is the row's id plus its index. A row can be split or unpacked
-- at any time: the parts keep their ids, position, attempt and token, so nobody can tell.

-- The lowest id that the row holding this message can have.
create or replace function trunkline._pack_start(packed boolean, id bigint) returns bigint language sql immutable as $$
  select case when packed and id > 0 then id - (id - 1) % 1024 else id end
$$;

-- The messages of a row, packed or not.
create or replace function trunkline._members(m trunkline._message) returns table (id bigint, body jsonb, headers jsonb)
language sql immutable as $$
  select generate_series(m.id, m.id + m.members - 1), unnest(coalesce(m.bodies, array[m.body])),
         unnest(coalesce(m.member_headers, array[m.headers]))
$$;

create or replace function trunkline._text_bytes(body jsonb, headers jsonb) returns int language sql immutable as $$
  select coalesce(octet_length(body::text), 0) + coalesce(octet_length(headers::text), 0)
$$;

-- By share, not measured: a pack is small beside what one claim may carry.
create or replace function trunkline._bytes_of_first(pack trunkline._message, members int) returns int
language sql immutable as $$
  select (pack.bytes::bigint * members / pack.members)::int
$$;

-- Stores messages in packs of at most 1 MiB, and returns their ids.
create or replace function trunkline._send_packed(q trunkline._queue, bodies jsonb[], headers jsonb[], lane smallint,
                                       stamp timestamptz, due timestamptz) returns setof bigint language plpgsql as $$
declare
  sizes int[];
  first int := 1;
  last int;
  bytes bigint;
  id bigint;
begin
  if array_ndims(bodies) > 1 or array_lower(bodies, 1) <> 1 or array_ndims(headers) > 1 or array_lower(headers, 1) <> 1
  then
    bodies := array(select unnest(bodies));
    headers := nullif(array(select unnest(headers)), '{}');
  end if;
  sizes := trunkline._sizes(bodies, headers);
  while first <= cardinality(sizes) loop
    last := least(first + 1023, cardinality(sizes));
    loop
      bytes := (select sum(s.size) from (select unnest(sizes[first:last]) as size) s);
      exit when bytes <= 1048576 or last = first;
      last := (first + last - 1) / 2;
    end loop;
    id := case when last = first
               then trunkline._insert_row(q, lane, stamp, due, bytes::int, bodies[first], headers[first])
               else trunkline._insert_row(q, lane, stamp, due, bytes::int, null, null, null,
                                          bodies[first:last], headers[first:last]) end;
    return query select generate_series(id, id + last - first);
    first := last + 1;
  end loop;
end $$;

-- Cuts a pack that the caller has locked in two, after so many members, and returns where the first part is.
create or replace function trunkline._split(place tid, kept int) returns tid language plpgsql as $$
begin
  perform trunkline._insert_rest_of_pack(place, kept, as_pack => true);
  update trunkline._message m
     set members = kept, bytes = trunkline._bytes_of_first(m, kept), bodies = m.bodies[:kept],
         member_headers = m.member_headers[:kept]
   where m.ctid = place
  returning m.ctid into place;
  return place;
end $$;

-- Turns a pack that the caller has locked into ordinary rows, and returns where they are, in order of id.
-- The first is the pack's own row, so that whoever waits for its lock finds it changed and looks again.
create or replace function trunkline._unpack(place tid) returns tid[] language plpgsql as $$
declare
  others tid[] := trunkline._insert_rest_of_pack(place, 1, as_pack => false);
begin
  update trunkline._message m
     set members = 1, body = m.bodies[1], headers = m.member_headers[1], bodies = null, member_headers = null,
         bytes = trunkline._text_bytes(m.bodies[1], m.member_headers[1])
   where m.ctid = place
  returning m.ctid into place;
  return place || others;
end $$;

-- Locks the row that holds a message, under this token if one is given. All null if there is none.
create or replace function trunkline._lock_row(q trunkline._queue, id bigint, token bigint, skip_locked boolean)
returns trunkline._locked language plpgsql as $$
#variable_conflict use_variable
declare
  row_id bigint;
  locked trunkline._locked;
begin
  loop
    select m.id into row_id
      from (select x.id, x.members, x.token from trunkline._message x
             where x.queue_id = q.id and x.id between trunkline._pack_start(q.packed, id) and id
             order by x.id desc limit 1) m
     where m.id + m.members > id and (token is null or m.token = token);
    exit when not found;
    if skip_locked then
      select m.ctid, m.id, m.members, m.bodies is not null, m.cancelled into locked from trunkline._message m
       where m.queue_id = q.id and m.id = row_id and m.id + m.members > id and (token is null or m.token = token)
         for update skip locked;
      exit;
    end if;
    select m.ctid, m.id, m.members, m.bodies is not null, m.cancelled into locked from trunkline._message m
     where m.queue_id = q.id and m.id = row_id and m.id + m.members > id and (token is null or m.token = token)
       for update;
    -- Not found: it was split or settled during the wait.
    exit when found;
  end loop;
  return locked;
end $$;

-- As _lock_row, but the message is given a row of its own.
create or replace function trunkline._lock_one(q trunkline._queue, id bigint, token bigint) returns trunkline._locked
language plpgsql as $$
declare
  locked trunkline._locked := trunkline._lock_row(q, id, token, skip_locked => false);
begin
  if locked.is_pack then
    return ((trunkline._unpack(locked.place))[id - locked.id + 1], id, 1, false, false);
  end if;
  return locked;
end $$;

-- Locks the rows that these tokens hold, in order of id, in one pass so that nothing deadlocks. A pack stays whole
-- if all of it is named and the caller can use it so; any other is unpacked. n is a row's first message in ids.
create or replace function trunkline._lock_packs(q trunkline._queue, ids bigint[], tokens bigint[], keep_packs boolean,
                                      skip_locked boolean)
returns table (place tid, n int, cancelled boolean) language plpgsql as $$
declare
  indexes int[];
  first int := 1;
  last int;
  locked trunkline._locked;
begin
  -- Ids as a claim gave them are mostly in order already, which is far cheaper to check than to bring about.
  if not coalesce(array_lower(tokens, 1) = 1 and array_ndims(tokens) = 1
                  and ids = array(select distinct u.id from (select unnest(ids) as id) u order by 1), false) then
    select array_agg(given.id), array_agg(given.token), array_agg(given.n) into ids, tokens, indexes
      from (select distinct on (u.id, u.token) * from unnest(ids, tokens) with ordinality u (id, token, n)
             order by u.id, u.token) given;
  end if;
  while first <= cardinality(ids) loop
    locked := trunkline._lock_row(q, ids[first], coalesce(tokens[first], 0), skip_locked);
    last := first + locked.members - 1;
    if locked.place is null then
      first := first + 1;
    elsif not locked.is_pack or keep_packs and ids[first] = locked.id and ids[last] = locked.id + locked.members - 1
                                and tokens[first] = all (tokens[first:last]) then
      place := locked.place;
      n := coalesce(indexes[first], first);
      cancelled := locked.cancelled;
      return next;
      first := last + 1;
    else
      perform trunkline._unpack(locked.place);
    end if;
  end loop;
end $$;
