package dev.trunkline.pgmq.internal;

import static java.util.stream.Collectors.joining;

import dev.trunkline.internal.db.Database;
import dev.trunkline.internal.runtime.Resources;
import dev.trunkline.internal.schema.Schema;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Installs the {@code pgmq} schema. */
public final class Layer {
    private static final List<String> FILES = List.of(
            "steps/1",
            "code/records",
            "code/queues",
            "code/send",
            "code/upkeep",
            "code/settle",
            "code/read",
            "code/groups",
            "code/topics",
            "code/notify",
            "code/first_names",
            "code/views",
            "code/access");

    private Layer() {}

    /** To be run in one transaction, after {@link Schema#script()}. */
    public static String script() {
        return FILES.stream()
                .map(file -> Resources.read(Layer.class, "sql/" + file + ".sql"))
                .collect(joining("\n"));
    }

    /** Installs both schemas or neither, and returns whether it had to. If it has not, it takes no lock. */
    public static boolean migrate(Database database) {
        return database.call(connection -> {
            if (Schema.isInstalled(connection) && isInstalled(connection)) {
                return false;
            }
            Schema.beginAndInstall(connection);
            boolean missing = !isInstalled(connection);
            if (missing) {
                Schema.run(connection, script());
            }
            Schema.run(connection, "commit");
            return missing;
        });
    }

    static boolean isInstalled(Connection connection) throws SQLException {
        return Schema.hasTable(connection, "pgmq", "_trunkline");
    }
}
