package dev.trunkline.dashboard.internal.data;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.trunkline.internal.db.Database;
import dev.trunkline.internal.db.Sql;
import dev.trunkline.internal.runtime.Threads;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Whether the database answers. A pool makes its callers wait through an outage, so one thread waits for them all. */
public final class Pulse {
    private static final Duration SOCKET_TIMEOUT = Duration.ofSeconds(5);
    private static final Sql PROBE = new Sql("select from trunkline.schema_version()");

    private final Database database;
    private CompletableFuture<Boolean> probe = CompletableFuture.completedFuture(true);

    public Pulse(Database database) {
        this.database = database;
    }

    public boolean answersWithin(Duration patience) {
        return underWay()
                .copy()
                .completeOnTimeout(false, patience.toMillis(), MILLISECONDS)
                .join();
    }

    private synchronized CompletableFuture<Boolean> underWay() {
        if (probe.isDone()) {
            probe = CompletableFuture.supplyAsync(
                            () -> !database.call(SOCKET_TIMEOUT, connection -> PROBE.commit(connection, row -> true))
                                    .isEmpty(),
                            task -> Threads.start("pulse", task))
                    .exceptionally(down -> false);
        }
        return probe;
    }
}
