package dev.trunkline.dashboard.internal.data;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.trunkline.TrunklineException;
import dev.trunkline.internal.db.Database;
import dev.trunkline.internal.db.Sql;
import dev.trunkline.internal.store.QueueStore;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The database, rationed: however many pages are open, they cannot use up the application's pool. */
public final class Store {
    private static final Sql READING = new Sql("set local statement_timeout = '10 s'");
    private static final Sql SURVEYING = new Sql("set local statement_timeout = '2 min'");

    private final Semaphore turns = new Semaphore(2, true);
    private final Database database;
    private final QueueStore queues;

    public Store(Database database) {
        this.database = database;
        queues = new QueueStore(database);
    }

    /** By the database's clock, which all ages are measured against. */
    public Instant now() {
        return read(new Sql("select clock_timestamp() as now"), row -> Sql.instant(row, "now"))
                .get(0);
    }

    <R> List<R> read(Sql sql, Sql.Row<R> reader) {
        return rationed(
                () -> database.callBriefly(connection -> READING.then(sql).commit(connection, reader)));
    }

    /** For what reads every queue. */
    <R> List<R> readSlowly(Sql sql, Sql.Row<R> reader) {
        return rationed(() -> database.call(
                Duration.ofMinutes(3), connection -> SURVEYING.then(sql).commit(connection, reader)));
    }

    /** With no time limit: a large replay is one statement. */
    <R> R change(Function<QueueStore, R> change) {
        return rationed(() -> change.apply(queues));
    }

    void apply(Consumer<QueueStore> change) {
        change(store -> {
            change.accept(store);
            return true;
        });
    }

    static @Nullable Instant instantOrNull(ResultSet row, String column) throws SQLException {
        OffsetDateTime time = row.getObject(column, OffsetDateTime.class);
        return time == null ? null : time.toInstant();
    }

    static Duration seconds(double seconds) {
        return Duration.ofMillis(Math.round(seconds * 1000));
    }

    private <R> R rationed(Supplier<R> work) {
        try {
            if (!turns.tryAcquire(10, SECONDS)) {
                throw new TrunklineException("earlier requests are still waiting for the database. Try again.", null);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new TrunklineException("the dashboard is stopping", e);
        }
        try {
            return work.get();
        } finally {
            turns.release();
        }
    }
}
