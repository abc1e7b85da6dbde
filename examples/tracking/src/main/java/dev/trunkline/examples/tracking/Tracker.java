package dev.trunkline.examples.tracking;

import static java.time.ZoneOffset.UTC;

import dev.trunkline.Batch;
import dev.trunkline.Delivery;
import dev.trunkline.MessageQueue;
import dev.trunkline.PermanentFailureException;
import dev.trunkline.Worker;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.ToLongFunction;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.SynchronizedHistogram;

/** The worker, which is the same for every way. Its rows commit with the acknowledgement: one for each event. */
final class Tracker implements AutoCloseable {
    static final int LOOK_UPS_AT_ONCE = 16;

    /** How long the handler spent on each event, before the INSERT that the batch shares. */
    final Histogram nanosPerEvent = new SynchronizedHistogram(2);

    private final ExecutorService threads = Executors.newFixedThreadPool(LOOK_UPS_AT_ONCE);
    private final Way.Ids ids;
    private final Worker worker;

    Tracker(MessageQueue<Event> events, Directory directory, Way way) {
        ids = way.start(directory, threads);
        worker = events.worker().batches(100, Duration.ofMillis(100)).startInTransaction(this::store);
    }

    private void store(Connection tx, Batch<Event> batch) throws SQLException {
        long since = System.nanoTime();
        ToLongFunction<Name> idOf = ids.forBatch(batch.bodies());
        try (var insert = tx.prepareStatement("insert into visits values (?, ?, ?, ?)")) {
            for (Delivery<Event> delivery : batch.deliveries()) {
                try {
                    int column = 1;
                    for (Name name : delivery.body().names()) {
                        insert.setLong(column++, idOf.applyAsLong(name));
                    }
                    insert.setObject(column, delivery.body().at().atOffset(UTC));
                    insert.addBatch();
                } catch (PermanentFailureException unknownName) {
                    batch.fail(delivery, unknownName); // A dead letter. The rest of the batch goes on.
                }
                long now = System.nanoTime();
                nanosPerEvent.recordValue(now - since);
                since = now;
            }
            insert.executeBatch();
        }
    }

    @Override
    public void close() {
        worker.close();
        threads.shutdown();
    }
}
