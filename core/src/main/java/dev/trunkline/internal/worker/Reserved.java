package dev.trunkline.internal.worker;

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

    /** For a connection that must not serve anyone else: a broken one, or one that listens. */
    void discard() {
        Borrowed current = borrowed;
        borrowed = null;
        if (current != null) {
            current.discard();
            current.close();
        }
    }

    @Override
    public void close() {
        Borrowed current = borrowed;
        if (current != null && !inUse) {
            borrowed = null;
            current.close();
        }
        discard();
    }
}
