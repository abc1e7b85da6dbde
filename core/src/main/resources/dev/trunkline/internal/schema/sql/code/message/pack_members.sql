-- Taking members out of a pack, to claim or settle them apart from the others.
--
-- A transaction that stays open must hold up only the messages that it touched. So whoever takes some members leaves
-- the pack's row as it is: it shares the row's lock, locks those members, and notes them as a gap.
-- Only a taker of all that is left locks the row for itself, and may change or remove it.

create or replace function trunkline._take_lock(key bigint, shared boolean, skip_locked boolean) returns boolean
language sql as $$
  select case when shared and skip_locked then pg_try_advisory_xact_lock_shared(key)
              when shared then pg_advisory_xact_lock_shared(key) is not null
              when skip_locked then pg_try_advisory_xact_lock(key)
              else pg_advisory_xact_lock(key) is not null end
$$;

create or replace function trunkline._member_locks_held() returns int language sql stable as $$
  select coalesce(nullif(current_setting('trunkline.member_locks', true), '')::int, 0)
$$;

-- Locks the first of the wanted members, and returns them. Locks are scarce, so one stands for a block of 32 ids if
-- all that is left of the block is wanted. Otherwise the block's lock is shared, and each member has its own.
create or replace function trunkline._lock_members(pack_lock bigint, present int8multirange, wanted int8multirange,
                                                   most int, skip_locked boolean)
returns int8multirange language plpgsql as $$
declare
  locked int8multirange := '{}';
  locks int := trunkline._member_locks_held();
  block int8multirange;
  members int;
begin
  while most > 0 and not isempty(wanted) loop
    block := present * trunkline._id_span(lower(wanted) & -32, 32);
    members := upper(block) - lower(block);
    if members <= most and block <@ wanted and pg_try_advisory_xact_lock(trunkline._block_lock(pack_lock, lower(block))) then
      locked := locked + block;
      most := most - trunkline._id_count(block);
    elsif trunkline._take_lock(trunkline._block_lock(pack_lock, lower(block)), true, skip_locked) then
      select locked + coalesce(range_agg(int8range(x.id, x.id + 1)), '{}'), most - count(*), locks + count(*)
        into locked, most, locks
        from (select id from generate_series(lower(block), upper(block) - 1) id
               where case when id <@ wanted then trunkline._take_lock(trunkline._member_lock(pack_lock, id), false, skip_locked) end
               limit most) x;
    end if;
    wanted := wanted - block;
    locks := locks + 1;
  end loop;
  locks := set_config('trunkline.member_locks', locks::text, true);
  return locked;
end $$;

create or replace function trunkline._first_ids(ids int8multirange, most int) returns int8multirange
language sql immutable as $$
  select coalesce(range_agg(int8range(lower(x.run), least(upper(x.run), lower(x.run) + most - x.before))), '{}')
    from (select run, coalesce(sum(upper(run) - lower(run)) over earlier, 0)::int as before from unnest(ids) run
          window earlier as (rows between unbounded preceding and 1 preceding)) x
   where x.before < most
$$;

-- The xmin tells that it is still the version that the caller read.
create or replace function trunkline._try_whole_lock(place tid, version xid) returns boolean language plpgsql as $$
begin
  perform from trunkline._message m where m.ctid = place and m.xmin = version for update skip locked;
  return found;
end $$;

-- Locks the rows, and returns whether all are there and no pack among them has lost a member.
-- Two statements, since a gap may be committed just before the lock.
create or replace function trunkline._lock_if_intact(places tid[]) returns boolean language plpgsql as $$
begin
  if not array(select m.ctid from trunkline._message m
                where m.ctid = any (places) and m.members > 0 and m.bodies is null for update skip locked) @> places then
    return false;
  end if;
  return not exists (select from trunkline._message m, lateral (
                       select from trunkline._pack_gap g where g.queue_id = m.queue_id and g.pack_id = m.id limit 1) gap
                      where m.ctid = any (places));
end $$;

-- A snapshot that lasts for the transaction does not show newer gaps. But each begins at a member that still seems
-- to be there, so an insert meets it, and fails as a change to a changed row would.
create or replace function trunkline._refuse_unseen_gaps(queue_id int, pack_id bigint, present int8multirange)
returns void language plpgsql as $$
begin
  insert into trunkline._pack_gap (queue_id, pack_id, first_taken, ids)
  select _refuse_unseen_gaps.queue_id, _refuse_unseen_gaps.pack_id, generate_series(lower(run), upper(run) - 1), '{}'
    from unnest(present) run
  on conflict do nothing;
  raise no_data_found;
exception when no_data_found then
  null;
end $$;

-- Merges the pack's other gaps into the new one, but for those that another taker is merging.
create or replace function trunkline._note_gap(queue_id int, pack_id bigint, taken int8multirange) returns void
language plpgsql as $$
#variable_conflict use_variable
begin
  with merged as (
    delete from trunkline._pack_gap g where g.ctid = any (array(
      select x.ctid from trunkline._pack_gap x where x.queue_id = queue_id and x.pack_id = pack_id for update skip locked))
    returning g.ids)
  insert into trunkline._pack_gap (queue_id, pack_id, first_taken, ids)
  select queue_id, pack_id, lower(taken), taken + coalesce(range_agg(run), '{}') from merged, unnest(merged.ids) run;
end $$;

-- Whether other rows read their bodies from this root.
create or replace function trunkline._is_in_use(queue_id int, pack_id bigint, root_id bigint) returns table (in_use boolean)
language sql stable as $$
  select pack_id = root_id and exists (
    select from (values (pack_id + 1, trunkline._pack_id(trunkline._last_of_root(pack_id), 1)),
                        (trunkline._first_of_root(pack_id), trunkline._last_of_root(pack_id))) ids (first, last),
           lateral (select from trunkline._message m
                     where m.queue_id = $1 and m.id between ids.first and ids.last and m.root_id = pack_id offset 0) part)
$$;

create or replace function trunkline._drop_root_if_unused(queue_id int, root_id bigint) returns void language plpgsql as $$
begin
  delete from trunkline._message m where m.ctid = (
    select root.ctid from trunkline._message root
     where root.queue_id = $1 and root.id = $2 and root.members = 0
       and not (select u.in_use from trunkline._is_in_use($1, $2, $2) u)
       for update skip locked);
end $$;

-- Removes a pack whose row the caller has to itself. A root that is still in use stays, with no members. It goes with
-- the last pack that uses it, or else when maintenance or a claim next comes by.
create or replace function trunkline._drop_pack(place tid) returns void language plpgsql as $$
declare
  pack record;
begin
  select m.queue_id, m.id, m.root_id, u.in_use into pack from trunkline._message m, trunkline._is_in_use(m.queue_id, m.id, m.root_id) u
   where m.ctid = place;
  delete from trunkline._pack_gap g where g.queue_id = pack.queue_id and g.pack_id = pack.id;
  if pack.in_use then
    update trunkline._message m
       set members = 0, bytes = 0, lane = 0, visible_at = trunkline._stamp(pack.queue_id) + interval '5 seconds',
           attempt = 0, token = null, holder = null, claim_id = null, expires_at = null
     where m.ctid = place;
    return;
  end if;
  delete from trunkline._message m where m.ctid = place;
  if pack.id <> pack.root_id then
    perform trunkline._drop_root_if_unused(pack.queue_id, pack.root_id);
  end if;
end $$;

-- Gives members new rows: a smaller pack for each long enough run of ids. Returns where they are, in order.
create or replace function trunkline._move_members(place tid, pack_size int, ids int8multirange, smallest_pack int)
returns tid[] language plpgsql as $$
declare
  size int;
  places tid[];
begin
  while not isempty(ids) loop
    size := lower(trunkline._id_span(lower(ids), 1025) - ids) - lower(ids);
    if size >= smallest_pack and size < pack_size then
      places := places || trunkline._insert_part(place, lower(ids), size);
    else
      places := places || trunkline._insert_members(place, lower(ids), size);
    end if;
    ids := ids - trunkline._id_span(lower(ids), size);
  end loop;
  return places;
end $$;

-- Takes the first of the wanted members out of a pack, into rows that have the pack's state and no gaps. Those of a
-- long enough run of ids stay a pack; with a null for that length, the members get no rows, and are gone.
-- Returns their ids and rows, which the caller then has locked. It takes none if the pack's row has changed.
create or replace function trunkline._take_members(
  place tid, wanted int8multirange, most int, skip_locked boolean, smallest_pack int,
  out ids int8multirange, out places tid[]) language plpgsql as $$
declare
  pack record;
  present int8multirange;
  locked int8multirange;
  whole boolean := false;
begin
  select m.queue_id, m.id, m.xmin, m.members,
         trunkline._id_span(m.first_id, m.members) as span, trunkline._member_ids(m) as ids
    into pack from trunkline._message m where m.ctid = place;
  ids := '{}';
  -- A transaction that has had its share of the server's locks takes the row's instead, if it can.
  if pack.ids <@ wanted and trunkline._id_count(pack.ids) <= most
     or trunkline._member_locks_held() > current_setting('max_locks_per_transaction')::int then
    whole := trunkline._try_whole_lock(place, pack.xmin);
  end if;

  if whole then
    present := pack.span - trunkline._gaps(pack.queue_id, pack.id);
    ids := present * wanted;
    if trunkline._id_count(ids) > most then
      ids := trunkline._first_ids(ids, most);
    end if;
  elsif pack.ids && wanted then
    if skip_locked then
      perform from trunkline._message m where m.ctid = place and m.xmin = pack.xmin for share skip locked;
    else
      perform from trunkline._message m where m.ctid = place and m.xmin = pack.xmin for share;
    end if;
    if not found then
      return;
    end if;
    present := pack.ids;
    -- A member may have left between the look and its lock.
    loop
      locked := trunkline._lock_members(trunkline._pack_lock(pack.queue_id, pack.id), present, present * wanted - ids,
                                        most - trunkline._id_count(ids), skip_locked);
      present := pack.span - trunkline._gaps(pack.queue_id, pack.id);
      ids := ids + locked * present;
      exit when locked <@ present;
    end loop;
    whole := ids = present and trunkline._try_whole_lock(place, pack.xmin);
  else
    return;
  end if;
  if current_setting('transaction_isolation') <> 'read committed' then
    perform trunkline._refuse_unseen_gaps(pack.queue_id, pack.id, present);
  end if;

  if whole and ids = present and ids = int8multirange(range_merge(ids)) and upper(ids) - lower(ids) >= smallest_pack then
    if ids <> pack.span then
      delete from trunkline._pack_gap g where g.queue_id = pack.queue_id and g.pack_id = pack.id;
      update trunkline._message m
         set first_id = lower(ids), members = upper(ids) - lower(ids),
             bytes = m.bytes * (upper(ids) - lower(ids)) / m.members
       where m.ctid = place
      returning m.ctid into place;
    end if;
    places := array[place];
    return;
  end if;
  if smallest_pack is not null then
    places := trunkline._move_members(place, pack.members, ids, smallest_pack);
  end if;
  if whole and ids = present then
    perform trunkline._drop_pack(place);
  elsif not isempty(ids) then
    perform trunkline._note_gap(pack.queue_id, pack.id, ids);
  end if;
end $$;

-- The usual end of a pack. Returns false if it has changed since it was made, or if an old snapshot could hide that.
create or replace function trunkline._delete_if_intact(place tid, version xid) returns boolean language plpgsql as $$
declare
  pack record;
begin
  if current_setting('transaction_isolation') <> 'read committed' or not trunkline._try_whole_lock(place, version) then
    return false;
  end if;
  delete from trunkline._message m
   where m.ctid = place and m.id = trunkline._pack_id(m.first_id, m.members)
     and not exists (select from trunkline._pack_gap g where g.queue_id = m.queue_id and g.pack_id = m.id offset 0)
  returning m.queue_id, m.root_id,
            (select root.members = 0 from trunkline._message root where root.queue_id = m.queue_id and root.id = m.root_id)
              as root_is_empty
       into pack;
  if not found then
    return false;
  elsif pack.root_is_empty then
    perform trunkline._drop_root_if_unused(pack.queue_id, pack.root_id);
  end if;
  return true;
end $$;

-- Two that take a pack's last members at once each see the other's still there, and leave it behind.
create or replace function trunkline._drop_if_empty(place tid) returns void language plpgsql as $$
begin
  perform trunkline._take_members(place, '{}', 0, skip_locked => true, smallest_pack => null);
end $$;

-- For maintenance, which looks at the first rows of each lane.
create or replace function trunkline._drop_empty_packs(q trunkline._queue) returns void language plpgsql as $$
declare
  f trunkline._floor := trunkline._floor_for_claims(q.id);
begin
  perform trunkline._drop_if_empty(head.ctid) from trunkline._lanes(f) l, lateral (
    select m.ctid, m.id from trunkline._message m
     where m.queue_id = q.id and m.lane = l.lane and (m.visible_at, m.id) >= (l.visible_at, l.id)
       and m.visible_at is not null  -- or the claim index, which is partial, is not used
     order by m.visible_at, m.id limit 20) head
   where head.id < 0;
end $$;

-- The other transactions that have locked members of a pack, if between them they have all. See floor_raising.sql.
create or replace function trunkline._takers_of_all(queue_id int, pack_id bigint, ids int8multirange) returns xid[]
language plpgsql as $$
declare
  pack_lock bigint := trunkline._pack_lock(queue_id, pack_id);
begin
  return (
    with held as materialized (
      select l.virtualtransaction, l.transactionid, l.mode, (l.classid::bigint << 32) + l.objid::bigint as key
        from pg_locks l
       where l.granted and l.pid is distinct from pg_backend_pid()
         and (l.locktype = 'advisory' and l.objsubid = 1 or l.locktype = 'transactionid' and l.mode = 'ExclusiveLock'))
    select array_agg(h.transactionid) from held h
     where h.transactionid is not null
       and h.virtualtransaction in (select x.virtualtransaction from held x where x.key - x.key % 2048 = pack_lock)
       and not exists (
         select from unnest(ids) run, generate_series(lower(run), upper(run) - 1) id
          where trunkline._member_lock(pack_lock, id) not in (select x.key from held x where x.key is not null)
            and trunkline._block_lock(pack_lock, id) not in (
                  select x.key from held x where x.key is not null and x.mode = 'ExclusiveLock')));
end $$;
