package dev.trunkline.bench.contenders;

import dev.trunkline.bench.rig.Database;
import dev.trunkline.bench.rig.SqlQueue;
import dev.trunkline.internal.schema.MigrationScript;
import java.sql.Connection;
import java.sql.SQLException;

/** Trunkline through its SQL functions. */
public final class SqlFlow extends DatabaseFlow {
    public static final SqlQueue QUEUE = new SqlQueue("flow");

    /** Installs this build's schema. The settings are the queue's, as JSON. */
    public static SqlFlow install(Database database, String settings) throws SQLException {
        database.runScript(new MigrationScript(0, false).printed());
        return new SqlFlow(database, settings);
    }

    /** On a database that has the schema of any build. */
    public static SqlFlow onInstalled(Database database) throws SQLException {
        return new SqlFlow(database, "{}");
    }

    private SqlFlow(Database database, String settings) throws SQLException {
        super(database, "trunkline.messages");
        database.execute("select trunkline.create_queue(?, ?::jsonb)", QUEUE.name(), settings);
        database.execute("select trunkline.maintain()");
    }

    @Override
    public long[] send(int count) throws SQLException {
        try (Connection connection = database.pool().getConnection()) {
            return QUEUE.send(connection, count);
        }
    }

    @Override
    public long[] consume(int max) throws SQLException {
        try (Connection connection = database.pool().getConnection()) {
            SqlQueue.Claim claim = QUEUE.claim(connection, max);
            QUEUE.ack(connection, claim);
            return claim.ids();
        }
    }
}
