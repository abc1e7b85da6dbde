-- A failure, a claim and maintenance can each make dead letters. This tells the caller, and the library counts them.
-- At level INFO, which client_min_messages does not hold back.

create or replace function trunkline._notice_deaths() returns trigger language plpgsql as $$
declare
  deaths record;
begin
  for deaths in
    select count(*) as messages, (select q.name from trunkline._queue q where q.id = d.queue_id) as queue
      from died d group by d.queue_id
  loop
    raise info '% dead in queue %', deaths.messages, deaths.queue using errcode = '00TL1';
  end loop;
  return null;
end $$;

create or replace trigger _notice_deaths after insert on trunkline._dead_letter referencing new table as died
for each statement execute function trunkline._notice_deaths();
