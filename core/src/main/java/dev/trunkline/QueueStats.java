package dev.trunkline;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;

/** How many messages a queue had in each state when it was read. */
// Not a record, whose public constructor would fix the set of figures for good.
public final class QueueStats {
    private final String queue;
    private final long ready;
    private final long delayed;
    private final long leased;
    private final long waiting;
    private final long dead;
    private final Duration oldestReadyAge;
    private final boolean paused;
    private final boolean estimated;

    QueueStats(ResultSet row) throws SQLException {
        queue = row.getString("queue");
        ready = row.getLong("ready");
        delayed = row.getLong("delayed");
        leased = row.getLong("leased");
        waiting = row.getLong("waiting");
        dead = row.getLong("dead");
        oldestReadyAge = Duration.ofMillis(Math.round(row.getDouble("oldest_ready_ms")));
        paused = row.getBoolean("paused");
        estimated = row.getBoolean("estimated");
    }

    /** The queue's name, in the case that it was created with. */
    public String queue() {
        return queue;
    }

    /** Those that are due and have no holder, including those whose lease ran out. */
    public long ready() {
        return ready;
    }

    /** Those that are not yet due, or wait for a retry. */
    public long delayed() {
        return delayed;
    }

    /** Those that have a holder. */
    public long leased() {
        return leased;
    }

    /** Those that wait for their key. */
    public long waiting() {
        return waiting;
    }

    /** The dead letters. */
    public long dead() {
        return dead;
    }

    /** How long the oldest ready message has been ready, or zero if there is none. */
    public Duration oldestReadyAge() {
        return oldestReadyAge;
    }

    /** Whether the queue is {@linkplain MessageQueue#pause paused}. */
    public boolean paused() {
        return paused;
    }

    /** Whether a count was too large to be made exactly, as one over 100,000 is, and comes from a sample. */
    public boolean estimated() {
        return estimated;
    }

    @Override
    public String toString() {
        return queue + ": " + ready + " ready, " + delayed + " delayed, " + leased + " leased, " + waiting
                + " waiting, " + dead + " dead" + (estimated ? ", estimated" : "") + (paused ? ", paused" : "");
    }
}
