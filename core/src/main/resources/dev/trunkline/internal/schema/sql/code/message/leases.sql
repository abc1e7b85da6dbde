-- What a holder does while it works: extend its lease and save its progress.

-- Answers in the order of ids. Never waits for a row, so that one open transaction cannot cost a worker its other leases.
create or replace function trunkline.extend_batch(queue text, ids bigint[], tokens bigint[], lease interval default null)
returns table (id bigint, status text) language plpgsql as $$
declare
  q trunkline._queue := trunkline._queue_to_work(queue);
  until timestamptz;
  extended tid[];
begin
  perform trunkline._check_pairs('tokens', cardinality(tokens), 'ids', cardinality(ids));
  until := trunkline._after(trunkline._stamp(q.id), coalesce(trunkline._checked_duration('lease', lease), q.lease));
  if q.packed then
    select array_agg(m.place) into extended
      from trunkline._lock_packs(q, ids, tokens, keep_packs => true, skip_locked => true) m where not m.cancelled;
  else
    select array_agg(m.ctid) into extended
      from unnest(ids, tokens) given (id, token),
           lateral (select x.ctid from trunkline._message x
                     where x.queue_id = q.id and x.id = given.id and x.token = given.token and not x.cancelled
                       for update skip locked) m;
  end if;
  update trunkline._message m set visible_at = until where m.ctid = any (extended);
  return query
    select given.id, case when m.id is null then 'lost' when m.cancelled then 'cancelled'
                          when m.visible_at = until then 'held' else 'locked' end
      from unnest(ids, tokens) given (id, token)
      left join lateral (select x.id, x.members, x.token, x.cancelled, x.visible_at from trunkline._message x
                          where x.queue_id = q.id
                            and x.id between trunkline._pack_start(q.packed, given.id) and given.id
                          order by x.id desc limit 1) m on m.id + m.members > given.id and m.token = given.token;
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
