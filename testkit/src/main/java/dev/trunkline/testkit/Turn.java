package dev.trunkline.testkit;

import static java.util.concurrent.TimeUnit.MINUTES;

import dev.trunkline.TrunklineException;
import dev.trunkline.internal.db.BorrowedConnection;
import dev.trunkline.internal.db.Database;
import dev.trunkline.internal.db.Sql;

/** One test's sole use of a database. The lock is in the database, so that tests in other JVMs wait too. */
final class Turn implements AutoCloseable {
    private static final Sql TRY = Sql.BEGIN.then(new Sql("select pg_try_advisory_xact_lock(1414660000, 0)"));
    private static final int MAX_MINUTES = 10;

    private final BorrowedConnection holder;

    Turn(Database database) {
        try {
            holder = await(database);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new TrunklineException("interrupted while another test was using the database", e);
        }
    }

    /** Those who wait hold no connection, or they could use up the pool of the test whose turn it is. */
    private static BorrowedConnection await(Database database) throws InterruptedException {
        for (long began = System.nanoTime(); System.nanoTime() - began < MINUTES.toNanos(MAX_MINUTES); ) {
            BorrowedConnection borrowed = database.borrow();
            boolean locked = false;
            try {
                locked = borrowed.call(connection ->
                        TRY.list(connection, row -> row.getBoolean(1)).get(0));
                if (locked) {
                    return borrowed;
                }
            } finally {
                if (!locked) {
                    borrowed.close();
                }
            }
            Thread.sleep(10);
        }
        throw new IllegalStateException("other tests have kept the database for " + MAX_MINUTES
                + " minutes. Has this test two extensions on it?");
    }

    @Override
    public void close() {
        holder.close();
    }
}
