package dev.trunkline;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The settings of a queue. They are stored in the database, and hold for every process and for SQL callers. */
public final class QueueSettings {
    final Map<String, @Nullable Object> named = new LinkedHashMap<>();

    QueueSettings() {}

    /**
     * How long a message stays with a holder that gives no sign of life. Workers renew it, so it need not cover the
     * job: it is how soon the job comes back after a crash. 30 s by default.
     */
    public QueueSettings lease(Duration lease) {
        return set("lease", lease.toString());
    }

    /** How often a message is tried before it becomes a dead letter. 20 by default. */
    public QueueSettings maxAttempts(int maxAttempts) {
        return set("max_attempts", maxAttempts);
    }

    /** Tries a message until it succeeds or fails permanently. */
    public QueueSettings unlimitedAttempts() {
        return set("max_attempts", null);
    }

    /**
     * The wait before a retry. It doubles with each attempt and has jitter: with the defaults of 1 s and 1 h it is 1 to
     * 2 s, then 2 to 4 s, and in the end 30 to 60 minutes.
     */
    public QueueSettings backoff(Duration min, Duration max) {
        return set("backoff_min", min.toString()).set("backoff_max", max.toString());
    }

    /**
     * Stores messages that are sent together in shared rows, which is several times faster for batches and slower for
     * one message at a time. Nothing else changes. It is fixed when the queue is created.
     */
    public QueueSettings packed() {
        return set("packed", true);
    }

    /** How long {@link MessageQueue#once} remembers a key. 7 days by default. */
    public QueueSettings onceFor(Duration retention) {
        return set("once_for", retention.toString());
    }

    private QueueSettings set(String setting, @Nullable Object value) {
        named.put(setting, value);
        return this;
    }
}
