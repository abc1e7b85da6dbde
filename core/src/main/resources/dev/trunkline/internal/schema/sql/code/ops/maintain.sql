-- Maintenance: steps of about 50 ms, safe to call from everywhere at once.

-- A time far in the future was set before the clock was set back.
create or replace function trunkline._is_due(upkeep trunkline._upkeep, moment timestamptz) returns boolean language sql as $$
  select upkeep.next_at <= moment or upkeep.next_at > clock_timestamp() + interval '5 seconds'
$$;

-- One step for one queue, for a caller that has locked its upkeep.
create or replace function trunkline._maintain_one_queue(upkeep trunkline._upkeep, deadline timestamptz,
                                                         out unfinished boolean, out died int) language plpgsql as $$
declare
  q trunkline._queue := trunkline._queue_to_work((select x.name from trunkline._queue x where x.id = upkeep.queue_id));
begin
  select * into upkeep.sweep_before, upkeep.sweep_width
    from trunkline._sweep(q, deadline, upkeep.sweep_before, upkeep.sweep_width);
  upkeep.sweep_after_key := trunkline._sweep_keys(q, upkeep.sweep_after_key);
  select e.died, e.more into died, unfinished from trunkline._expire_messages(q) e;
  unfinished := true = any (array[unfinished, trunkline._forget_once_keys(q), trunkline._forget_unique_keys(q)]);
  update trunkline._upkeep u
     set next_at = clock_timestamp() + case when unfinished then interval '1 us' else '2 seconds' end,
         sweep_before = upkeep.sweep_before, sweep_width = upkeep.sweep_width,
         sweep_after_key = upkeep.sweep_after_key
   where u.queue_id = q.id;
end $$;

-- Also says how many dead letters it made in each queue, by name.
create or replace function trunkline._maintain(out more boolean, out dead_queues text[], out deaths int[])
language plpgsql as $$
declare
  started timestamptz := clock_timestamp();
  deadline timestamptz := started + interval '50 ms';
  upkeep trunkline._upkeep;
  step record;
begin
  select false, '{}', '{}' into more, dead_queues, deaths;
  if trunkline._is_being_restored() then
    return;
  elsif trunkline._turn_archive() then
    more := true;
    return;
  end if;
  more := trunkline._trim_archive_rest();
  loop
    select * into upkeep from trunkline._upkeep u where trunkline._is_due(u, started)
     order by u.next_at limit 1 for update skip locked;
    if not found or clock_timestamp() > deadline then
      more := more or found;
      return;
    end if;
    step := trunkline._maintain_one_queue(upkeep, deadline);
    more := more or step.unfinished;
    if step.died > 0 then
      dead_queues := dead_queues || (select q.name from trunkline._queue q where q.id = upkeep.queue_id);
      deaths := deaths || step.died;
    end if;
  end loop;
end $$;

create or replace function trunkline.maintain() returns boolean language plpgsql as $$
begin
  return (trunkline._maintain()).more;
end $$;
