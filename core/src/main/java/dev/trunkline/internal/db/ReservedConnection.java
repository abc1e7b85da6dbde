package dev.trunkline.internal.db;

import dev.trunkline.TrunklineException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A connection that one background thread keeps, and that is replaced after a fault. */
public final class ReservedConnection implements AutoCloseable {
    private final Database database;
    private volatile @Nullable BorrowedConnection borrowed;
    private volatile boolean inUse;

    public ReservedConnection(Database database, BorrowedConnection first) {
        this.database = database;
        borrowed = first;
    }

    public <R> R call(Duration socketTimeout, Database.Work<R> work) {
        BorrowedConnection current = borrowed;
        if (current == null) {
            current = database.borrow();
            borrowed = current;
        }
        inUse = true;
        try {
            return current.call(socketTimeout, work);
        } catch (RuntimeException e) {
            if (SqlErrors.refused(e)) {
                current.call(connection -> new Sql("rollback").list(connection, row -> true));
            } else {
                discard();
            }
            throw e;
        } finally {
            inUse = false;
        }
    }

    private void discard() {
        BorrowedConnection current = borrowed;
        borrowed = null;
        if (current != null) {
            current.discard();
            current.close();
        }
    }

    @Override
    public void close() {
        closeAfter(open -> true);
    }

    /** Gives the connection back once the clean-up is done, or else drops it. */
    public void closeAfter(Database.Work<?> cleanUp) {
        BorrowedConnection current = borrowed;
        if (current != null && !inUse) {
            try {
                current.call(Duration.ofSeconds(1), cleanUp);
                borrowed = null;
                current.close();
            } catch (TrunklineException broken) {
                // It is dropped below.
            }
        }
        discard();
    }
}
