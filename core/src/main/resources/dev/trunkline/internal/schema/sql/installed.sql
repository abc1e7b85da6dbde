-- What a database has, as one row that any role may read.
-- The steps that a schema has had are the default of its column "version". The row of that table cannot tell:
-- logical replication carries it to a subscriber, but not the steps.
select coalesce(max(s.steps) filter (where s.name = 'trunkline'), 0) as core_steps,
       max(s.owner) filter (where s.name = 'trunkline') as core_owner,
       coalesce(max(s.steps) filter (where s.name = 'pgmq'), 0) as pgmq_steps,
       max(s.owner) filter (where s.name = 'pgmq') as pgmq_owner,
       coalesce(bool_and(pg_catalog.pg_has_role(s.owner, 'usage')), true) as may_migrate
  from (select n.nspname as name, pg_catalog.pg_get_userbyid(c.relowner)::text as owner,
               coalesce(pg_catalog.pg_get_expr(d.adbin, d.adrelid)::int, 1) as steps
          from pg_catalog.pg_class c join pg_catalog.pg_namespace n on n.oid = c.relnamespace
          left join pg_catalog.pg_attrdef d on d.adrelid = c.oid and d.adnum = 1
         where (n.nspname, c.relname) in (('trunkline', '_version'), ('pgmq', '_trunkline'))) s
