-- Maintenance: steps of about 50 ms, safe to call from everywhere at once.

create function trunkline.maintain() returns boolean language plpgsql as $$
declare
  deadline timestamptz := clock_timestamp() + interval '50 ms';
  upkeep trunkline._upkeep;
  q trunkline._queue;
  started timestamptz := clock_timestamp();
  unfinished boolean;
  more boolean;
begin
  if trunkline._turn_archive() then
    return true;
  end if;
  more := trunkline._trim_archive_rest();
  loop
    -- A turn far in the future was set before the clock was set back.
    select * into upkeep from trunkline._upkeep u
     where u.next_at <= started or u.next_at > clock_timestamp() + interval '5 seconds'
     order by u.next_at limit 1 for update skip locked;
    if not found or clock_timestamp() > deadline then
      return found or more;
    end if;
    q := trunkline._queue_to_work((select x.name from trunkline._queue x where x.id = upkeep.queue_id));
    select * into upkeep.sweep_before, upkeep.sweep_width
      from trunkline._sweep(q, deadline, upkeep.sweep_before, upkeep.sweep_width);
    upkeep.sweep_after_key := trunkline._sweep_keys(q, upkeep.sweep_after_key);
    unfinished := true = any (array[
      trunkline._expire(q), trunkline._forget_once_keys(q), trunkline._forget_unique_keys(q)]);
    more := more or unfinished;
    update trunkline._upkeep u
       set next_at = clock_timestamp() + case when unfinished then interval '1 us' else '2 seconds' end,
           sweep_before = upkeep.sweep_before, sweep_width = upkeep.sweep_width,
           sweep_after_key = upkeep.sweep_after_key
     where u.queue_id = q.id;
  end loop;
end $$;
