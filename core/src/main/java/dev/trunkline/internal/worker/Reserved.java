package dev.trunkline.internal.worker;

import dev.trunkline.TrunklineException;
import dev.trunkline.internal.Borrowed;
import dev.trunkline.internal.Database;
import dev.trunkline.internal.Sql;
import dev.trunkline.internal.SqlErrors;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A connection that one background thread keeps, and that is replaced after a fault. */
final class Reserved implements AutoCloseable {
    private final Database database;
    private volatile @Nullable Borrowed borrowed;
    private volatile boolean inUse;

    Reserved(Database database, Borrowed first) {
        this.database = database;
        borrowed = first;
    }

    <R> R call(Duration patience, Database.Work<R> work) {
        Borrowed current = borrowed;
        if (current == null) {
            current = database.borrow();
            borrowed = current;
        }
        inUse = true;
        try {
            return current.call(patience, work);
        } catch (RuntimeException e) {
            if (SqlErrors.unknownQueue(e)) {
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
        Borrowed current = borrowed;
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
    void closeAfter(Database.Work<?> cleanUp) {
        Borrowed current = borrowed;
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
