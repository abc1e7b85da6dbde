package dev.trunkline.internal.db;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.sql.SQLException;

/** What the last calls have shown of the way to the database. */
public final class Reachability {
    /** A pool hides an outage by making its callers wait. */
    private static final long SLOW_BORROW_NANOS = SECONDS.toNanos(1);

    /** Long enough for other processes to come back too: their retries are a second apart at most. */
    private static final long RECOVERY_NANOS = SECONDS.toNanos(3);

    private volatile boolean poolClosed;
    private volatile boolean connectionLost;
    private volatile boolean down;
    private volatile long backAt = System.nanoTime() - RECOVERY_NANOS;

    /** Nothing is gained by trying again. */
    public boolean poolIsClosed() {
        return poolClosed;
    }

    /** Whether an outage has ended in the last few seconds. */
    public boolean isJustBack() {
        return System.nanoTime() - backAt < RECOVERY_NANOS;
    }

    void lostConnection() {
        connectionLost = true;
    }

    void couldNotBorrow(SQLException e) {
        poolClosed = SqlErrors.poolClosed(e);
        down |= SqlErrors.connectionLost(e);
    }

    void borrowed(long askedAt) {
        if (down || connectionLost || poolClosed) {
            long now = System.nanoTime();
            if (down || now - askedAt > SLOW_BORROW_NANOS) {
                backAt = now;
            }
            down = false;
            connectionLost = false;
            poolClosed = false;
        }
    }
}
