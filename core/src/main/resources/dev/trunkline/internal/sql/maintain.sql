-- Maintenance: steps of about 50 ms, safe to call from everywhere at once.

create function trunkline.maintain() returns boolean language plpgsql as $$
declare
  deadline timestamptz := clock_timestamp() + interval '50 ms';
  upkeep trunkline._upkeep;
  q trunkline._queue;
  started timestamptz := clock_timestamp();
begin
  loop
    -- A turn far in the future was set before the clock was set back.
    select * into upkeep from trunkline._upkeep u
     where u.next_at <= started or u.next_at > clock_timestamp() + interval '5 seconds'
     order by u.next_at limit 1 for update skip locked;
    if not found or clock_timestamp() > deadline then
      return found;
    end if;
    q := trunkline._queue_to_work((select x.name from trunkline._queue x where x.id = upkeep.queue_id));
    select * into upkeep.sweep_before, upkeep.sweep_width
      from trunkline._sweep(q, deadline, upkeep.sweep_before, upkeep.sweep_width);
    update trunkline._upkeep u
       set next_at = clock_timestamp() + interval '2 seconds',
           sweep_before = upkeep.sweep_before, sweep_width = upkeep.sweep_width
     where u.queue_id = q.id;
  end loop;
end $$;
