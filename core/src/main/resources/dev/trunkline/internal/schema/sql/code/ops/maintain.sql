-- Maintenance: steps of about 50 ms, safe to call from everywhere at once.

-- A turn far in the future was set before the clock was set back.
create or replace function trunkline._is_due(upkeep trunkline._upkeep, moment timestamptz) returns boolean language sql as $$
  select upkeep.next_at <= moment or upkeep.next_at > clock_timestamp() + interval '5 seconds'
$$;

-- One queue's turn, for a caller that has locked its upkeep. Returns true if there is more to do.
create or replace function trunkline._maintain_queue(upkeep trunkline._upkeep, deadline timestamptz) returns boolean
language plpgsql as $$
declare
  q trunkline._queue := trunkline._queue_to_work((select x.name from trunkline._queue x where x.id = upkeep.queue_id));
  unfinished boolean;
begin
  select * into upkeep.sweep_before, upkeep.sweep_width
    from trunkline._sweep(q, deadline, upkeep.sweep_before, upkeep.sweep_width);
  upkeep.sweep_after_key := trunkline._sweep_keys(q, upkeep.sweep_after_key);
  unfinished := true = any (array[
    trunkline._expire(q), trunkline._forget_once_keys(q), trunkline._forget_unique_keys(q)]);
  update trunkline._upkeep u
     set next_at = clock_timestamp() + case when unfinished then interval '1 us' else '2 seconds' end,
         sweep_before = upkeep.sweep_before, sweep_width = upkeep.sweep_width,
         sweep_after_key = upkeep.sweep_after_key
   where u.queue_id = q.id;
  return unfinished;
end $$;

create or replace function trunkline.maintain() returns boolean language plpgsql as $$
declare
  started timestamptz := clock_timestamp();
  deadline timestamptz := started + interval '50 ms';
  upkeep trunkline._upkeep;
  more boolean;
begin
  if trunkline._is_being_restored() then
    return false;
  elsif trunkline._turn_archive() then
    return true;
  end if;
  more := trunkline._trim_archive_rest();
  loop
    select * into upkeep from trunkline._upkeep u where trunkline._is_due(u, started)
     order by u.next_at limit 1 for update skip locked;
    if not found or clock_timestamp() > deadline then
      return found or more;
    end if;
    if trunkline._maintain_queue(upkeep, deadline) then
      more := true;
    end if;
  end loop;
end $$;
