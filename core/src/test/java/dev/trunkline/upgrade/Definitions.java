package dev.trunkline.upgrade;

import dev.trunkline.support.Session;
import java.util.List;

/** What the two schemas consist of, a line for each thing. Without what belongs to one queue or one day of the archive. */
final class Definitions {
    private static final String RELATIONS = """
            with relation as (
              select oid, relkind, reloptions, relreplident from pg_class
               where relnamespace::regnamespace::text in ('trunkline', 'pgmq') and relname !~ '_\\d{8}|^_[a-z]+_\\d+$|^[qa]_')
            """;

    private Definitions() {}

    static List<String> ofTables(Session session) {
        return session.rows(RELATIONS + """
                , stored as (select * from relation where relkind <> 'v')
                select concat_ws(' ', oid::regclass, relkind, reloptions, relreplident, pg_get_indexdef(oid)) from stored
                union all
                select concat_ws(' ', attrelid::regclass, row_number() over (partition by attrelid order by attnum),
                                 attname, atttypid::regtype, attnotnull, attcollation::regcollation)
                  from pg_attribute where attrelid in (select oid from stored) and attnum > 0 and not attisdropped
                union all
                select concat_ws(' ', adrelid::regclass, pg_get_expr(adbin, adrelid))
                  from pg_attrdef where adrelid in (select oid from stored)
                union all
                select concat_ws(' ', conrelid::regclass, pg_get_constraintdef(oid))
                  from pg_constraint where conrelid in (select oid from stored)
                 order by 1""");
    }

    /** A checksum stands for each long text. */
    static List<String> ofCode(Session session) {
        return session.rows(RELATIONS + """
                select concat_ws(' ', oid::regprocedure, md5(pg_get_functiondef(oid)), proacl, obj_description(oid))
                  from pg_proc where pronamespace::regnamespace::text in ('trunkline', 'pgmq', 'public')
                union all
                select concat_ws(' ', oid::regclass, md5(pg_get_viewdef(oid))) from relation where relkind = 'v'
                union all
                select pg_get_triggerdef(oid)
                  from pg_trigger where tgrelid in (select oid from relation) and not tgisinternal""");
    }

    /** The internal functions and types, as {@code api/version-1/internals.txt} spells them. */
    static List<String> ofInternals(Session session) {
        return session.rows("""
                select replace(line, 'timestamp with time zone', 'timestamptz') from (
                  select format('trunkline.%s(%s) returns %s', proname, pg_get_function_arguments(oid),
                                pg_get_function_result(oid))
                    from pg_proc where pronamespace = 'trunkline'::regnamespace
                  union all
                  select format('trunkline.%s is (%s)', relname,
                                string_agg(attname || ' ' || atttypid::regtype, ', ' order by attnum))
                    from pg_class c join pg_attribute a on a.attrelid = c.oid
                   where relnamespace = 'trunkline'::regnamespace and relkind = 'c' group by relname) x (line)""");
    }
}
