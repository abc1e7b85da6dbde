-- Keeps other migrations out. Every version takes this same lock, before any function exists that could name it.
select pg_catalog.pg_advisory_xact_lock(1414660094, 0)
