-- The packs that version 1 stored on packed queues: an ordinary id, which is the first member's, and arrays of bodies
-- and headers. None is made any more. Whatever would change one turns it into ordinary rows first.

-- For a caller that has locked it. Returns where the messages are, in order of id.
-- The first keeps the pack's row, so that whoever waits for its lock finds it changed and looks again.
create or replace function trunkline._unpack(place tid) returns tid[] language plpgsql as $$
declare
  others tid[] := trunkline._insert_rest_of_old_pack(place);
begin
  update trunkline._message m
     set members = 1, body = m.bodies[1], headers = m.member_headers[1], bodies = null, member_headers = null,
         bytes = trunkline._text_bytes(m.bodies[1], m.member_headers[1])
   where m.ctid = place
  returning m.ctid into place;
  return place || others;
end $$;

-- Unpacks those that have any of these ids.
create or replace function trunkline._unpack_old(runs trunkline._id_run[], skip_locked boolean) returns void
language plpgsql as $$
declare
  pack record;
  place tid;
begin
  for pack in
    select distinct m.queue_id, m.id from unnest(runs) run, lateral (
      select x.queue_id, x.id from trunkline._message x
       where x.queue_id = run.queue_id and x.id between greatest(run.first - 1023, 1) and run.last
         and x.members > run.first - x.id and x.bodies is not null and (run.token is null or x.token = run.token)
      offset 0) m
     order by m.id
  loop
    if skip_locked then
      select m.ctid into place from trunkline._message m
       where m.queue_id = pack.queue_id and m.id = pack.id and m.bodies is not null for update skip locked;
    else
      select m.ctid into place from trunkline._message m
       where m.queue_id = pack.queue_id and m.id = pack.id and m.bodies is not null for update;
    end if;
    if found then
      perform trunkline._unpack(place);
    end if;
  end loop;
end $$;
