-- The tables and types of version 2. It is not released, so edit this file in place.
--
-- It runs while all calls wait, so nothing here may rewrite or scan the messages: add tables, and columns that are
-- nullable or have a constant default. Put no rows into a new table: a subscriber gets its publisher's.

-- The archive's parts, which are emptied and used again: see archive.sql. Their dates are only their numbers.
do $$
begin
  for n in 1..16 loop
    execute format('create table trunkline._archive_part_%s partition of trunkline._archive for values in (%L)',
                   n, to_char(date '0001-01-01' + n, 'YYYY-MM-DD'));
  end loop;
end $$;

-- The parts that are in use. All rows of one expire by its ends_at.
-- It has no key, so that a restore adds to it: a part is emptied only when all of its rows here are past.
create table trunkline._archive_window (part int not null, ends_at timestamptz not null);

-- For the first elements of passed, which stand for locked rows: their lane. See floor.sql.
alter table trunkline._floor add passed_lane smallint[];

-- The highest id that maintenance has seen. Unlike a sequence, it reaches a subscriber.
alter table trunkline._upkeep add last_id bigint;
create index _upkeep_next on trunkline._upkeep (next_at);

-- Under a publication, a table with no replica identity refuses updates and deletes.
alter table trunkline._version replica identity full;
alter table trunkline._history replica identity full;
alter table trunkline._last_sample replica identity full;
alter table trunkline._presence replica identity full;
alter table trunkline._archive_window replica identity full;
do $$
declare
  part regclass;
begin
  for part in select relid from pg_catalog.pg_partition_tree('trunkline._archive') loop
    execute format('alter table %s replica identity full', part);
  end loop;
end $$;

-- Version 1 told of dead letters by a notice from a trigger.
do $$
begin
  if to_regproc('trunkline._notice_deaths') is not null then
    drop trigger _notice_deaths on trunkline._dead_letter;
    drop function trunkline._notice_deaths;
  end if;
end $$;

-- The library names each of its claims, so that it can speak for one without having its tokens or reaching its rows.
alter table trunkline._message add claim_id bigint;

-- Claims whose holder is alive, but kept from renewing their leases. See leases.sql.
create table trunkline._alive_claim (
  claim_id bigint primary key,
  until timestamptz not null
);

-- What a claim returns: a row for each message or pack, and then, if there is more to tell, one with a null id.
create type trunkline._claim_row as (
  id bigint, token bigint, attempt int, body jsonb, headers jsonb, key text, checkpoint jsonb,
  enqueued_at timestamptz, due_at timestamptz, claimed_at timestamptz, leased_until timestamptz,
  may_crash_worker boolean,  -- its lease ran out, and this attempt is its last
  members int, bodies jsonb[], member_headers jsonb[],
  stopped_early boolean,  -- another claim would find more
  died int  -- the dead letters that it made, of messages that had expired or run out of attempts
);

-- The same for the library, with JSON as text and times in microseconds. share says which of its queues this is.
create type trunkline._worker_row as (
  share int, id bigint, token bigint, attempt int, body text, headers text, checkpoint text,
  enqueued_at bigint, waited bigint, lease bigint, may_crash_worker boolean, bodies text[], member_headers text[],
  key text, come_again_in bigint, died int
);
