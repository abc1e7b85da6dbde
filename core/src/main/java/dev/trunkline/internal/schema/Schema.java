package dev.trunkline.internal.schema;

import static java.util.stream.Collectors.joining;

import dev.trunkline.TrunklineException;
import dev.trunkline.internal.db.Database;
import dev.trunkline.internal.db.Sql;
import dev.trunkline.internal.runtime.Resources;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** Installs the {@code trunkline} schema and checks its version. */
public final class Schema {
    /** The version that this library installs and is written for. */
    public static final int VERSION = 1;

    private static final List<String> FILES = List.of("steps/1", "code/base/checks", "code/base/settings", "code/base/queues", "code/base/floor", "code/base/wake", "code/message/packs", "code/message/keys", "code/message/unique", "code/message/limits", "code/message/retire", "code/message/send", "code/message/receive", "code/message/poll", "code/message/settle", "code/message/leases", "code/message/dead_letters", "code/message/notices", "code/message/exactly_once", "code/message/archive", "code/routing/topics", "code/routing/schedules", "code/ops/maintain", "code/ops/views", "code/ops/doctor", "code/ops/stats", "code/ops/history", "code/ops/browse", "code/ops/access", "code/ops/contracts");
    private static final String LOCK = "select pg_catalog.pg_advisory_xact_lock(1414660094, 0)";

    private Schema() {}

    /** Everything that an empty database needs, to be run as one transaction. */
    public static String script() {
        return FILES.stream()
                .map(file -> Resources.read(Schema.class, "sql/" + file + ".sql"))
                .collect(joining("\n"));
    }

    /** Brings the schema up to date, and returns whether it had to. If it has not, it takes no lock. */
    public static boolean migrate(Database database) {
        return database.call(connection -> {
            if (isInstalled(connection)) {
                return false;
            }
            boolean installed = beginAndInstall(connection);
            run(connection, "commit");
            return installed;
        });
    }

    /** As {@link #migrate}, but leaves its transaction open, with the lock that keeps other migrations out. */
    public static boolean beginAndInstall(Connection connection) throws SQLException {
        Sql.BEGIN.then(new Sql(LOCK)).execute(connection);
        if (isInstalled(connection)) {
            return false;
        }
        run(connection, script());
        return true;
    }

    /** Runs a script as it is written. */
    public static void run(Connection connection, String script) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(script);
        }
    }

    public static void check(Database database) {
        if (!database.call(Schema::isInstalled)) {
            throw new TrunklineException(
                    "this database has no trunkline schema. Install it with `trunkline migrate`, or let the library migrate.",
                    null);
        }
    }

    /** Not by to_regclass, whose cache may be older than the wait for the lock. */
    public static boolean hasTable(Connection connection, String schema, String table) throws SQLException {
        var found = new Sql("""
                select from pg_catalog.pg_class c join pg_catalog.pg_namespace n on n.oid = c.relnamespace
                 where n.nspname = ? and c.relname = ?""", schema, table);
        return !found.list(connection, row -> true).isEmpty();
    }

    /** Throws if the schema is too new for this library. */
    public static boolean isInstalled(Connection connection) throws SQLException {
        if (!hasTable(connection, "trunkline", "_version")) {
            return false;
        }
        var tooNew = new Sql("select * from trunkline.schema_version() where oldest_library > ?", VERSION);
        for (int[] versions : tooNew.list(connection, row -> new int[] {row.getInt(1), row.getInt(2)})) {
            throw new TrunklineException(
                    "the trunkline schema is at version " + versions[0] + ", too new for this library, which is written"
                            + " for version " + VERSION + ". Upgrade to a library for version " + versions[1]
                            + " or later.",
                    null);
        }
        return true;
    }
}
