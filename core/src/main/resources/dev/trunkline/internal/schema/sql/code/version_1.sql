-- What exists only for the library of version 1, which goes on working during and after an upgrade.
-- api/version-1/internals.txt lists all that it calls. This file goes with version 3.

-- That library counts dead letters by this notice. At level INFO, which client_min_messages does not hold back.
create or replace function trunkline._notice_dead(queue text, died int) returns boolean language plpgsql as $$
begin
  if died > 0 then
    raise info '% dead in queue %', died, queue using errcode = '00TL1';
  end if;
  return true;
end $$;

-- To that library, a row with a null id says to come again, after the time in waited.
create or replace function trunkline._as_polled(r trunkline._worker_row, queue text) returns setof trunkline._polled
language sql stable as $$
  select r.share, r.id, r.token, r.attempt, r.body, r.headers, r.checkpoint, r.enqueued_at,
         coalesce(r.waited, r.come_again_in), r.lease, r.may_crash_worker, r.bodies, r.member_headers, r.key
   where case when r.id is not null then true
              when trunkline._notice_dead(queue, r.died) then r.come_again_in is not null end
$$;

create or replace function trunkline._poll_one(queue text, max_messages int, worker text, wary boolean,
                                               skip_suspects boolean, fill_for interval)
returns setof trunkline._polled language plpgsql as $$
begin
  return query
    select p.* from trunkline._claim_for_worker(queue, max_messages, worker, wary, skip_suspects, fill_for) r,
                    trunkline._as_polled(r, queue) p;
end $$;

create or replace function trunkline._poll(queues text[], shares int[], max_messages int, worker text,
                                           wary boolean, skip_suspects boolean, fill_for interval)
returns setof trunkline._polled language plpgsql as $$
begin
  return query
    select p.* from trunkline._claim_from_queues(queues, shares, max_messages, worker, wary, skip_suspects, fill_for) r,
                    trunkline._as_polled(r, queues[r.share + 1]) p;
end $$;

create or replace function trunkline._fail_batch(queue text, ids bigint[], tokens bigint[], errors text[],
                                                 retry_ins interval[], permanents boolean[])
returns int language plpgsql as $$
declare
  failed record := trunkline._fail_messages(queue, ids, tokens, errors, retry_ins, permanents);
begin
  perform trunkline._notice_dead(queue, failed.died);
  return failed.still_held;
end $$;
