package dev.trunkline.pgmq;

import dev.trunkline.TrunklineException;
import dev.trunkline.internal.db.Database;
import dev.trunkline.internal.schema.Schema;
import javax.sql.DataSource;

/** The {@code pgmq} schema, through which PGMQ's clients use Trunkline's queues. */
public final class Pgmq {
    private Pgmq() {}

    /**
     * Installs the {@code pgmq} schema, and the {@code trunkline} schema under it, or upgrades them. Many processes
     * may do so at once.
     *
     * @throws TrunklineException if the database has a real PGMQ, which {@code trunkline import-pgmq} moves over
     */
    public static void install(DataSource dataSource) {
        Schema.migrateWithPgmq(new Database(dataSource));
    }
}
