-- The tables and types of version 1. It is released, so this file never changes.
-- A name that begins with an underscore is internal.

-- CREATE SCHEMA IF NOT EXISTS would refuse a role that owns the schema but may not create one.
do $$
begin
  if not exists (select from pg_catalog.pg_namespace where nspname = 'trunkline') then
    create schema trunkline;
  end if;
end $$;

create table trunkline._version (
  version int not null,
  oldest_library int not null  -- a library written for this schema version or a later one can use the schema
);
create unique index _version_is_one_row on trunkline._version ((true));
insert into trunkline._version values (1, 1);

create table trunkline._queue (
  id int generated always as identity primary key,
  name text not null,
  created_at timestamptz not null,
  lease interval not null,
  max_attempts int,  -- null: no limit
  backoff_min interval not null,
  backoff_max interval not null,
  packed boolean not null,
  once_for interval not null,
  archive_for interval,
  expire_after interval,
  unique_for interval,
  max_leased int,
  max_per_key int not null,
  rate_limit int,
  rate_period interval not null,
  paused boolean not null,
  notify_channels text[],  -- told of new messages: see wake.sql
  notify_every_ms int
);
create unique index _queue_name on trunkline._queue (lower(name));

-- The live messages of all queues. Lanes 1 to 5 are the priorities, in order of visible_at.
-- Lane 0 holds the leased rows, with visible_at at the end of the lease.
create table trunkline._message (
  id bigint not null,
  visible_at timestamptz,  -- null while it waits for its key: see keys.sql
  enqueued_at timestamptz not null,
  due_at timestamptz not null,  -- when the wait for the present or the next attempt began
  claimed_at timestamptz,
  expires_at timestamptz,
  token bigint,  -- set exactly while the row is in lane 0
  queue_id int not null,
  attempt int not null default 0,
  bytes int not null,  -- of body, headers and checkpoint as text: what a claim has to carry
  members int not null default 1,
  lane smallint not null,
  priority smallint not null,
  cancelled boolean not null default false,  -- stays until its holder has let go, so that the holder can be told
  admitted boolean not null default false,
  key text collate "C",
  unique_key text collate "C",
  holder text,
  body jsonb,
  headers jsonb,
  checkpoint jsonb,
  errors jsonb,
  bodies jsonb[],  -- a pack has these two in place of body and headers: see packs.sql
  member_headers jsonb[],
  primary key (queue_id, id)
) with (
  -- By count and not by share, or a large backlog would put vacuum off. Truncating would lock out the workers.
  autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_threshold = 10000, autovacuum_vacuum_cost_delay = 1,
  autovacuum_vacuum_cost_limit = 1000, vacuum_truncate = false, vacuum_index_cleanup = on,
  toast.autovacuum_vacuum_scale_factor = 0.01, toast.autovacuum_vacuum_threshold = 10000,
  toast.autovacuum_vacuum_cost_delay = 1, toast.autovacuum_vacuum_cost_limit = 1000, toast.vacuum_truncate = false
);
-- Partial also so that a look-up by id cannot use it: planned on an empty table, it otherwise does.
create index _message_claim on trunkline._message (queue_id, lane, visible_at, id) where visible_at is not null;
-- A plain message is in none of these.
create index _message_key on trunkline._message (queue_id, key, id) where key is not null and not admitted;
create index _message_admitted on trunkline._message (queue_id, key) where admitted;
create unique index _message_unique on trunkline._message (queue_id, unique_key) where unique_key is not null;
create index _message_expiry on trunkline._message (queue_id, expires_at) where expires_at is not null;

-- The default method takes longer to compress a pack than all other work on it together.
do $$
begin
  alter table trunkline._message alter bodies set compression lz4, alter member_headers set compression lz4;
exception when feature_not_supported then
  alter table trunkline._message alter bodies set storage external, alter member_headers set storage external;
end $$;

create sequence trunkline._tokens;

-- No message of the queue lies, or will ever lie, before these positions. See floor.sql.
-- A floor is replaced and never updated, so a reader finds the newest without passing old versions.
create table trunkline._floor (
  queue_id int not null,
  generation bigint not null,
  raised_at timestamptz not null,
  visible_at timestamptz[] not null,  -- element n is lane n - 1
  id bigint[] not null,
  passed xid8[],  -- open writers that this floor does not wait for, each with its start
  passed_since timestamptz[],
  primary key (queue_id, generation)
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);

-- How far maintenance has come with each queue. Apart from _queue, which every call reads.
create table trunkline._upkeep (
  queue_id int primary key references trunkline._queue on delete cascade,
  next_at timestamptz not null default '-infinity',
  sweep_before timestamptz,  -- null: the next step begins a new pass
  sweep_width interval,
  sweep_after_key text
) with (fillfactor = 50, autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000);

create table trunkline._dead_letter (
  id bigint not null,
  enqueued_at timestamptz not null,
  died_at timestamptz not null,
  queue_id int not null,
  attempt int not null,
  bytes int not null,
  priority smallint not null,
  key text collate "C",
  unique_key text collate "C",
  body jsonb,
  headers jsonb,
  checkpoint jsonb,
  errors jsonb not null,
  primary key (queue_id, id)
);

-- The keys that once() has seen.
create table trunkline._once (
  expires_at timestamptz not null,
  queue_id int not null,
  key text collate "C" not null,
  primary key (queue_id, key)
) with (autovacuum_vacuum_scale_factor = 0.02);
create index _once_expiry on trunkline._once (queue_id, expires_at);

create table trunkline._unique (
  id bigint not null,
  expires_at timestamptz not null,
  queue_id int not null,
  unique_key text collate "C" not null,
  primary key (queue_id, unique_key)
) with (autovacuum_vacuum_scale_factor = 0.02);
create index _unique_expiry on trunkline._unique (queue_id, expires_at);

-- The claims of the last rate_period, with a running total.
create table trunkline._rate (
  queue_id int not null,
  claimed_at timestamptz not null,
  messages int not null,
  total bigint not null,
  primary key (queue_id, claimed_at)
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);

create table trunkline._archive (
  id bigint not null,
  enqueued_at timestamptz not null,
  due_at timestamptz not null,
  claimed_at timestamptz,
  visible_at timestamptz,
  finished_at timestamptz not null,
  expires_at timestamptz not null,
  expires_on date not null,  -- in UTC: see archive.sql
  queue_id int not null,
  attempt int not null,
  priority smallint not null,
  key text collate "C",
  body jsonb,
  headers jsonb
) partition by list (expires_on);
create index _archive_id on trunkline._archive (queue_id, id);
create index _archive_finish on trunkline._archive (queue_id, finished_at, id);
create table trunkline._archive_rest partition of trunkline._archive for values in ('infinity');
create index _archive_rest_expiry on trunkline._archive_rest (expires_at) where expires_at < 'infinity';

create table trunkline._archive_upkeep (failed_at timestamptz primary key);
insert into trunkline._archive_upkeep values ('-infinity');

create table trunkline._subscription (
  queue_id int not null references trunkline._queue on delete cascade,
  pattern text not null,
  prefix text not null,  -- the words before the first wildcard, which cost less to test than the expression
  expression text not null,
  created_at timestamptz not null default now(),
  primary key (queue_id, pattern)
);

create table trunkline._schedule (
  name text primary key,
  queue_id int not null references trunkline._queue on delete cascade,
  cron text,
  zone text,
  every interval,
  missed text not null,
  next_at timestamptz not null,
  last_at timestamptz,
  body jsonb not null,
  headers jsonb,
  priority smallint not null,
  key text,
  unique_key text
);

-- The history has no unique keys, so that a restore cannot collide with a running process. See history.sql.
create table trunkline._history (
  at timestamptz not null,  -- the start of the period
  queue_id int not null,  -- 0 counts the ticks that were sampled. In those, a queue with no row was empty and idle
  seconds int not null,  -- the length of the period, or 0 before its first merge
  ticks int,
  -- From the sample: the highest values in the period.
  ready bigint, delayed bigint, leased bigint, waiting bigint, dead bigint, oldest_ready_age interval,
  estimated boolean,
  ids_used bigint,  -- null on a packed queue, whose ids say nothing of how many were sent
  growth bigint,  -- of the live messages
  -- From the reports. A histogram counts the times of 2^(n/4) microseconds under the key n.
  acknowledged bigint, failed bigint, died bigint, waits jsonb, runs jsonb
) with (autovacuum_vacuum_scale_factor = 0.05, vacuum_truncate = false);
create index _history_of_queue on trunkline._history (queue_id, at);
create index _history_age on trunkline._history (seconds, at);

create table trunkline._last_sample (queue_id int not null, last_id bigint not null, live bigint not null)
with (vacuum_truncate = false);
create index _last_sample_queue on trunkline._last_sample (queue_id);

-- The open Trunklines that have workers, idle ones too.
create table trunkline._presence (
  instance text not null,
  holder text not null,
  workers jsonb not null,
  seen_at timestamptz not null
) with (vacuum_truncate = false);
create index _presence_instance on trunkline._presence (instance);

create type trunkline._locked as (place tid, id bigint, members int, is_pack boolean, cancelled boolean);

-- A row with a null id is no message: it says that the claim stopped early, and another would find more.
create type trunkline._claimed as (
  id bigint, token bigint, attempt int, body jsonb, headers jsonb, key text, checkpoint jsonb,
  enqueued_at timestamptz, due_at timestamptz, claimed_at timestamptz, leased_until timestamptz,
  suspect boolean,  -- its lease ran out and this attempt is its last: it may be what kills its workers
  members int, bodies jsonb[], member_headers jsonb[]
);

-- Times are in microseconds. A pack is one row.
-- A row with a null id says to come again, after the time in waited if there is one.
create type trunkline._polled as (
  turn int, id bigint, token bigint, attempt int, body text, headers text, checkpoint text,
  enqueued_at bigint, waited bigint, lease bigint, suspect boolean, bodies text[], member_headers text[], key text
);

create type trunkline._finding as (severity text, finding text, advice text, kind text, queue text);

create type trunkline._depth as (
  queue_id int, ready bigint, delayed bigint, leased bigint, waiting bigint, dead bigint, oldest_ready_age interval,
  estimated text[]
);

-- Where a message stands in its list. Each list uses the fields that order it.
create type trunkline._place as (lane smallint, at timestamptz, key text, id bigint);
