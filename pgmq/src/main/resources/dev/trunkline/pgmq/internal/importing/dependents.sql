-- What a user has built on a real PGMQ. It stays with the old tables, where it does nothing more.
select distinct regexp_replace(pg_describe_object(d.classid, d.objid, 0), '^rule _RETURN on ', '')
  from pg_depend d, pg_identify_object(d.refclassid, d.refobjid, 0) used, pg_identify_object(d.classid, d.objid, 0) own
 where d.deptype = 'n' and d.objid >= 16384 and used.schema = 'pgmq'
   and case when d.classid = 'pg_rewrite'::regclass
            then (select c.relnamespace <> 'pgmq'::regnamespace from pg_rewrite r join pg_class c on c.oid = r.ev_class
                   where r.oid = d.objid)
            else own.schema <> 'pgmq' end
union
select pg_describe_object(t.tableoid, t.oid, 0)
  from pg_trigger t join pg_class c on c.oid = t.tgrelid join pg_proc p on p.oid = t.tgfoid
 where c.relnamespace = 'pgmq'::regnamespace and p.pronamespace <> c.relnamespace and not t.tgisinternal
union
select pg_describe_object(p.tableoid, p.oid, 0)
  from pg_policy p join pg_class c on c.oid = p.polrelid where c.relnamespace = 'pgmq'::regnamespace
union
select format('the rights of role %s', a.grantee::regrole)
  from pg_namespace n, aclexplode(n.nspacl) a
 where n.nspname = 'pgmq' and a.grantee not in (0, n.nspowner) and a.grantee::regrole::text !~ '^pg_'
order by 1
