-- Maintenance for those who run no Java: reads and archiving do what nobody has done for a while.
-- They leave out the archive's parts, whose lock must not be held through a caller's transaction.

-- Looking costs a little, so a call does it by chance: surely if it moved no messages, or very many.
create or replace function pgmq._should_check_upkeep(messages int) returns boolean language sql as $$
  select messages = 0 or random() * 1000 < messages + 10
$$;

create or replace function pgmq._maintain_if_overdue(q trunkline._queue) returns void language plpgsql as $$
declare
  deadline timestamptz := clock_timestamp() + interval '10 ms';
  upkeep trunkline._upkeep;
begin
  if current_setting('transaction_isolation') <> 'read committed' then
    return;
  end if;
  select * into upkeep from trunkline._upkeep u
   where u.queue_id = q.id and trunkline._is_due(u, clock_timestamp() - interval '3 seconds') for update skip locked;
  if found then
    if true = any (array[(trunkline._maintain_one_queue(q, upkeep, deadline)).unfinished,
                         trunkline._trim_archive_rest()]) then
      update trunkline._upkeep u set next_at = '-infinity' where u.queue_id = q.id;
    end if;
  end if;
end $$;
