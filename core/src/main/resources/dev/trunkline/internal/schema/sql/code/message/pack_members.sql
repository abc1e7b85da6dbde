-- Taking members out of a pack, to claim or settle them apart from the others.
--
-- A transaction that stays open must hold up only the messages that it touched. So whoever takes some members leaves
-- the pack's row as it is: it shares the row's lock, locks those members, and notes them as a gap.
-- Only a taker of all that is left locks the row for itself, and may change or remove it.

create or replace function trunkline._first_ids(ids int8multirange, most int) returns int8multirange
language sql immutable as $$
  select coalesce(range_agg(int8range(lower(x.run), least(upper(x.run), lower(x.run) + most - x.before))), '{}')
    from (select run, coalesce(sum(upper(run) - lower(run)) over earlier, 0)::int as before from unnest(ids) run
          window earlier as (rows between unbounded preceding and 1 preceding)) x
   where x.before < most
$$;

-- A snapshot that lasts for the transaction does not show newer gaps. But each begins at a member that still seems
-- to be there, so an insert meets it, and fails as a change to a changed row would. So does one that is
-- being written, since others would wait behind these inserts.
create or replace function trunkline._refuse_unseen_gaps(queue_id int, pack_id bigint, present int8multirange)
returns void language plpgsql set lock_timeout = '1 ms' as $$
begin
  insert into trunkline._pack_gap (queue_id, pack_id, first_taken, ids)
  select _refuse_unseen_gaps.queue_id, _refuse_unseen_gaps.pack_id, generate_series(lower(run), upper(run) - 1), '{}'
    from unnest(present) run
  on conflict do nothing;
  raise no_data_found;
exception
  when no_data_found then
    null;
  when lock_not_available then
    raise serialization_failure using
      message = 'could not serialize access: another transaction is changing a message of the same batch',
      hint = 'Try again, or use READ COMMITTED.';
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
  held int := trunkline._member_locks_held();
  share int := current_setting('max_locks_per_transaction');
begin
  select m.queue_id, m.id, m.xmin, m.members,
         trunkline._id_span(m.first_id, m.members) as span, trunkline._member_ids(m) as ids
    into pack from trunkline._message m where m.ctid = place;
  ids := '{}';
  -- A transaction that would have more than its share of the server's locks takes the row's instead, if it can.
  -- Far beyond that, it must.
  if pack.ids <@ wanted and trunkline._id_count(pack.ids) <= most or held > share
     or trunkline._is_scattered(wanted) and held + least(most, trunkline._id_count(pack.ids * wanted)) > share then
    whole := trunkline._try_whole_lock(place, pack.xmin);
    if not whole and held > 16 * share then
      perform from trunkline._message m where m.ctid = place and m.xmin = pack.xmin and not skip_locked for update;
      if not found then
        return;
      end if;
      whole := true;
    end if;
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

  if whole and ids = present and not trunkline._is_scattered(ids) and upper(ids) - lower(ids) >= smallest_pack then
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
