package dev.trunkline.internal.schema;

import dev.trunkline.internal.db.Sql;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * What a database has. A schema that is not there has had 0 steps.
 *
 * @param version what the schema says of itself, which on a subscriber is its publisher's
 * @param oldestLibrary a library for an earlier version than this cannot use the schema
 */
public record InstalledVersions(int coreSteps, int pgmqSteps, int version, int oldestLibrary) {
    public static InstalledVersions read(Connection connection) throws SQLException {
        var steps = new Sql(MigrationScript.file("installed.sql"))
                .list(
                        connection,
                        row -> new InstalledVersions(
                                row.getInt("core_steps"), row.getInt("pgmq_steps"), row.getInt("core_steps"), 0))
                .get(0);
        if (steps.isEmpty()) {
            return steps;
        }
        // A subscriber has no row until its first copy.
        return new Sql("select * from trunkline.schema_version() where version is not null")
                        .list(
                                connection,
                                row -> new InstalledVersions(
                                        steps.coreSteps, steps.pgmqSteps, row.getInt(1), row.getInt(2)))
                        .stream()
                        .findFirst()
                        .orElse(steps);
    }

    public boolean isEmpty() {
        return coreSteps == 0;
    }

    /** The version that both its tables and its record have reached. */
    public int reached() {
        return Math.min(coreSteps, version);
    }

    public boolean isTooNew() {
        return oldestLibrary > Schema.VERSION;
    }

    boolean needMigration(boolean addsPgmq) {
        if (pgmqSteps == 0 && addsPgmq) {
            return true;
        }
        return coreSteps <= Schema.VERSION
                && (reached() < Schema.VERSION || (pgmqSteps > 0 && pgmqSteps < Schema.VERSION));
    }
}
