package dev.trunkline.bench.rig;

import java.sql.SQLException;

/** The bytes in all tables of the schema {@code trunkline}, whichever those are. */
public final class Disk {
    private static final String TABLES =
            " from pg_class where relnamespace = 'trunkline'::regnamespace and relkind = 'r'";

    private Disk() {}

    /** The size of their files, with TOAST, indexes and dead rows. */
    public static long size(Database database) throws SQLException {
        return database.value(Long.class, "select sum(pg_total_relation_size(oid))::bigint" + TABLES);
    }

    /** The rows that a query sees, with the values that they keep in TOAST. */
    public static long live(Database database) throws SQLException {
        String rows = database.value(
                String.class,
                "select string_agg('select pg_column_size(t.*) from ' || oid::regclass || ' t', ' union all ')"
                        + TABLES);
        return database.value(Long.class, "select coalesce(sum(bytes), 0) from (" + rows + ") r (bytes)");
    }
}
