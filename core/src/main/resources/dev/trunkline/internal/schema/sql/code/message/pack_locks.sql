-- The locks of packs and of their members. pack_members.sql says how they are used.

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
                where m.ctid = any (places) and m.bodies is null for update skip locked) @> places then
    return false;
  end if;
  return not exists (select from trunkline._message m, lateral (
                       select from trunkline._pack_gap g where g.queue_id = m.queue_id and g.pack_id = m.id limit 1) gap
                      where m.ctid = any (places));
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
