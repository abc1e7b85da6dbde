-- The tables and types of version 2. It is not released, so edit this file in place.
--
-- It runs while all calls wait, so nothing here may rewrite or scan the messages: add tables, and columns that are
-- nullable or have a constant default. Put no rows into a new table: a subscriber gets its publisher's.

-- Under a publication, a table with no replica identity refuses updates and deletes.
alter table trunkline._version replica identity full;
alter table trunkline._history replica identity full;
alter table trunkline._last_sample replica identity full;
alter table trunkline._presence replica identity full;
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
