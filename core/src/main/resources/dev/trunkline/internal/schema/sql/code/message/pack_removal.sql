-- Removing packs. A root that is empty, but whose contents other rows still read, waits in lane 6, where no claim
-- looks. It goes with the last pack that reads from it. Ordinary rows do not see to that, so that they end quickly.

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

-- Looks at the empty roots that are due for it, the latest first. One that is in use is looked at ever less often.
-- Returns true if there may be more.
create or replace function trunkline._drop_unused_roots(queue_id int, due_since timestamptz, most int) returns boolean
language plpgsql as $$
declare
  moment timestamptz := clock_timestamp();
  due tid[] := array(select m.ctid from trunkline._message m
                      where m.queue_id = $1 and m.lane = 6 and m.visible_at between due_since and moment
                      order by m.visible_at desc, m.id desc limit most for update skip locked);
begin
  delete from trunkline._message m
   where m.ctid = any (due) and not (select u.in_use from trunkline._is_in_use(m.queue_id, m.id, m.root_id) u);
  update trunkline._message m set visible_at = moment + (moment - m.due_at) / 4 where m.ctid = any (due);
  return cardinality(due) = most;
end $$;

-- For a caller that has the pack's row to itself.
create or replace function trunkline._drop_pack(place tid) returns void language plpgsql as $$
declare
  pack record;
begin
  select m.queue_id, m.id, m.root_id, u.in_use into pack
    from trunkline._message m, trunkline._is_in_use(m.queue_id, m.id, m.root_id) u where m.ctid = place;
  delete from trunkline._pack_gap g where g.queue_id = pack.queue_id and g.pack_id = pack.id;
  if pack.in_use then
    -- So that they do not pile up where no maintenance runs. Not too far back, where dead rows may be many.
    perform trunkline._drop_unused_roots(pack.queue_id, clock_timestamp() - interval '1 hour', 8);
    update trunkline._message m
       set members = 0, bytes = 0, lane = 6, visible_at = clock_timestamp(), due_at = clock_timestamp(), token = null,
           holder = null, claim_id = null, expires_at = null
     where m.ctid = place;
    return;
  end if;
  delete from trunkline._message m where m.ctid = place;
  if pack.id <> pack.root_id then
    perform trunkline._drop_root_if_unused(pack.queue_id, pack.root_id);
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
