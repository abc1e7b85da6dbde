package dev.trunkline.pgmq.internal;

import dev.trunkline.TrunklineException;
import dev.trunkline.internal.db.Database;
import dev.trunkline.internal.db.Sql;
import dev.trunkline.internal.runtime.Resources;
import dev.trunkline.internal.schema.InstalledVersions;
import dev.trunkline.internal.schema.MigrationScript;
import dev.trunkline.internal.schema.Schema;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Moves a real PGMQ into Trunkline, in one transaction. */
public final class Import {
    /** What one queue holds. */
    public record Counts(String queue, long messages, long archived, long bindings) {}

    /** The user's own objects and grants are left behind, with the old tables. */
    public record Result(List<Counts> queues, List<String> leftBehind) {}

    private record OldQueue(
            String name, String countMessages, String countArchived, String countBindings, boolean taken) {}

    private final Connection connection;

    private Import(Connection connection) {
        this.connection = connection;
    }

    /** A dry run makes the checks and the counts, but copies nothing and keeps no client waiting. */
    public static Result run(Database database, boolean dryRun) {
        return database.call(connection -> {
            try {
                return new Import(connection).run(dryRun);
            } catch (SQLException e) {
                if ("55P03".equals(e.getSQLState())) {
                    throw refusal(
                            "a transaction has held PGMQ's tables for 10 seconds. Stop its clients, and try again");
                }
                throw e;
            }
        });
    }

    private Result run(boolean dryRun) throws SQLException {
        InstalledVersions installed = Schema.beginMigration(connection);
        if (installed.isEmpty()) {
            Schema.run(connection, new MigrationScript(0, false).printed());
        } else if (installed.reached() < Schema.VERSION) {
            // An upgrade holds up all of Trunkline's queues until its commit, which here would be long.
            throw refusal(
                    "the trunkline schema is at version " + installed.reached() + ". Run `trunkline migrate` first");
        }
        // A policy that hid rows would hide them from the counts too. With this, it is an error.
        Schema.run(connection, "set local row_security = off; set local lock_timeout = '10 s'");
        checkSchemas(installed);
        if (!dryRun) {
            Schema.run(connection, script("lock"));
        }
        var result = new Result(survey(), new Sql(script("dependents")).list(connection, row -> row.getString(1)));
        if (dryRun) {
            Schema.run(connection, "rollback");
            return result;
        }
        Schema.run(connection, script("set_aside"));
        Schema.run(connection, new MigrationScript(Schema.VERSION, true).printed());
        Schema.run(connection, script("copy"));
        for (Counts expected : result.queues()) {
            Counts copied = copied(expected.queue());
            if (!copied.equals(expected)) {
                throw refusal("the copy has " + copied + ", but PGMQ has " + expected);
            }
        }
        Schema.run(connection, "commit");
        return result;
    }

    private void checkSchemas(InstalledVersions installed) throws SQLException {
        if (installed.pgmqSteps() > 0) {
            throw refusal("the schema pgmq is Trunkline's already");
        } else if (!is(
                "exists (select from pg_class where relnamespace = to_regnamespace('pgmq') and relname = 'meta')")) {
            throw refusal("this database has no PGMQ. For an empty pgmq schema, use `trunkline migrate --pgmq`");
        } else if (is("to_regnamespace('pgmq_old') is not null")) {
            throw refusal("the old tables go to the schema pgmq_old, but that exists. Drop or rename it");
        } else if (!is("""
                has_database_privilege(current_database(), 'create') and (
                  select bool_and(pg_has_role(o.owner, 'usage'))
                    from (select nspowner from pg_namespace where nspname = 'pgmq' union
                          select extowner from pg_extension where extname = 'pgmq') o (owner))""")) {
            throw refusal("this role may not set PGMQ aside. Connect as one that owns it and may create schemas");
        }
    }

    private List<Counts> survey() throws SQLException {
        List<Counts> queues = new ArrayList<>();
        for (OldQueue old : new Sql(script("survey"))
                .list(
                        connection,
                        row -> new OldQueue(
                                row.getString(1),
                                row.getString(2),
                                row.getString(3),
                                row.getString(4),
                                row.getBoolean(5)))) {
            if (old.taken()) {
                throw refusal("Trunkline has a queue \"" + old.name()
                        + "\" too, and their ids would collide. Drop one of them");
            }
            new Sql("select trunkline._checked_name('queue', ?)", old.name()).execute(connection);
            queues.add(new Counts(
                    old.name(), count(old.countMessages()), count(old.countArchived()), count(old.countBindings())));
        }
        return queues;
    }

    private Counts copied(String queue) throws SQLException {
        var counts = new Sql("""
                select (select count(*) from trunkline._message m where m.queue_id = q.id),
                       (select count(*) from trunkline._archive a where a.queue_id = q.id),
                       (select count(*) from trunkline._subscription s where s.queue_id = q.id)
                  from trunkline._queue_named(?) q""", queue);
        return counts.list(connection, row -> new Counts(queue, row.getLong(1), row.getLong(2), row.getLong(3)))
                .get(0);
    }

    private boolean is(String condition) throws SQLException {
        return new Sql("select " + condition)
                .list(connection, row -> row.getBoolean(1))
                .get(0);
    }

    private long count(String query) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(query)) {
            row.next();
            return row.getLong(1);
        }
    }

    private static String script(String name) {
        return Resources.read(Import.class, "importing/" + name + ".sql");
    }

    private static TrunklineException refusal(String reason) {
        return new TrunklineException("nothing was imported: " + reason + ".", null);
    }
}
