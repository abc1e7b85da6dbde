-- What a holder does while it works: extend its lease and save its progress.

-- Answers in the order of ids. Never waits for a row, so that one open transaction cannot cost a worker its other leases.
create or replace function trunkline.extend_batch(queue text, ids bigint[], tokens bigint[], lease interval default null)
returns table (id bigint, status text) language plpgsql as $$
declare
  q trunkline._queue := trunkline._queue_to_work(queue);
  until timestamptz;
  runs trunkline._id_run[] := trunkline._id_runs(q.id, ids, coalesce(tokens, '{}'));
  places tid[];
begin
  until := trunkline._after(trunkline._stamp(q.id), coalesce(trunkline._checked_duration('lease', lease), q.lease));
  places := (trunkline._take_from_packs(q, runs, true, trunkline._smallest_pack())).places;
  places := array(
    select unnest(places) union
    select m.ctid from unnest(runs) run, lateral (
      select x.ctid from trunkline._message x
       where trunkline._is_in_run(x, run) and not x.cancelled and x.bodies is null for update skip locked) m);
  return query
    with extended as (
      update trunkline._message m set visible_at = until + coalesce(p.stagger, '0')
        from unnest(places, trunkline._staggers(places)) p (place, stagger) where m.ctid = p.place
      returning coalesce(m.first_id, m.id) as first, m.members, m.token)
    select given.id,
           case when (given.id, given.token) in (
                       select generate_series(e.first, e.first + e.members - 1), e.token from extended e) then 'held'
                else coalesce((select case when m.cancelled then 'cancelled' else 'locked' end
                                 from trunkline._row_with(q, given.id) m where m.token = given.token), 'lost') end
      from unnest(ids, tokens) given (id, token);
end $$;

create or replace function trunkline.extend(queue text, id bigint, token bigint, lease interval default null) returns text
language plpgsql as $$
begin
  return (select e.status from trunkline.extend_batch(queue, array[id], array[token], lease) e);
end $$;

-- A lease that ran out is taken for a crash, and costs an attempt. So a holder that a lock keeps from renewing says
-- here that it is alive. This must touch no other table, not even by its row type: that table may be the locked one.
create or replace function trunkline._keep_alive(claim_ids bigint[], lease interval) returns void language plpgsql as $$
declare
  moment timestamptz := clock_timestamp();
begin
  insert into trunkline._alive_claim as a
  select given.id, moment + lease from (select distinct unnest(claim_ids) as id order by 1) given
  on conflict (claim_id) do update set until = greatest(a.until, excluded.until);
  delete from trunkline._alive_claim a
   where a.ctid = any (array(select x.ctid from trunkline._alive_claim x where x.until < moment
                              order by x.claim_id for update skip locked));
end $$;

-- Whether a message whose lease ran out stays with its holder all the same. After an outage no holder has had a chance
-- to speak, so a library that has just come through one sets spare_leases for its first claims.
create or replace function trunkline._lease_is_spared(claim_id bigint, moment timestamptz) returns boolean
language plpgsql stable as $$
begin
  return current_setting('trunkline.spare_leases', true) is not distinct from 'on'
      or claim_id is not null and exists (
           select from trunkline._alive_claim a where a.claim_id = _lease_is_spared.claim_id and a.until > moment);
end $$;

create or replace function trunkline.checkpoint(queue text, id bigint, token bigint, state jsonb) returns boolean
language plpgsql as $$
declare
  q trunkline._queue := trunkline._queue_to_work(queue);
  state_bytes int := trunkline._checked_bytes('the checkpoint', state, 1048576);
  locked trunkline._locked := trunkline._lock_one(q, id, coalesce(token, 0));
begin
  update trunkline._message m
     set checkpoint = state, bytes = m.bytes - coalesce(octet_length(m.checkpoint::text), 0) + state_bytes
   where m.ctid = locked.place and not m.cancelled;
  return found;
end $$;
