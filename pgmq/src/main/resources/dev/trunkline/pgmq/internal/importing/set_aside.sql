-- Moves a real PGMQ to the schema pgmq_old, whole. An extension is first made to give up all it has, and dropped:
-- a dump in which it lay in another schema could not be restored.
do $$
declare
  member record;
begin
  if exists (select from pg_extension e where e.extname = 'pgmq') then
    for member in
      select o.type, o.identity
        from pg_depend d join pg_extension e on e.oid = d.refobjid, pg_identify_object(d.classid, d.objid, 0) o
       where d.refclassid = 'pg_extension'::regclass and d.deptype = 'e' and e.extname = 'pgmq'
         -- From PostgreSQL 17 on, array and row types are members too, and leave with what they belong to.
         and not exists (select from pg_depend i where i.classid = d.classid and i.objid = d.objid and i.deptype = 'i'
                            and d.classid = 'pg_type'::regclass)
    loop
      execute format('alter extension pgmq drop %s %s', member.type, member.identity);
    end loop;
    drop extension pgmq;
  end if;
  alter schema pgmq rename to pgmq_old;
end $$
