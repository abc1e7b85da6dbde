package dev.trunkline.upgrade;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofMillis;

import com.zaxxer.hikari.HikariDataSource;
import dev.trunkline.Delivery;
import dev.trunkline.MessageQueue;
import dev.trunkline.PermanentFailureException;
import dev.trunkline.Sent;
import dev.trunkline.Trunkline;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * Sends and works in every way that version 1 has, and keeps a record of both in the database. It uses only the API of
 * that version, so that it runs on either library.
 */
public final class Application implements Callable<List<Exception>>, AutoCloseable {
    private final HikariDataSource pool = new HikariDataSource();
    private final String name;
    private final Trunkline trunkline;
    private final MessageQueue<Integer> plain;
    private final MessageQueue<Integer> keyed;
    private final MessageQueue<Integer> packed;
    private final MessageQueue<Integer> doomed;
    private final List<Exception> faults = new CopyOnWriteArrayList<>();
    private final Thread sender = new Thread(this::sendUntilStopped);
    private volatile boolean stopped;

    public Application(String url, String name) {
        this.name = name;
        var database = new PGSimpleDataSource();
        database.setUrl(url);
        pool.setDataSource(database);
        pool.setMaximumPoolSize(16);
        pool.setMinimumIdle(0);
        trunkline = Trunkline.open(pool, options -> options.closeOnExit(false));
        plain = trunkline.queue(
                "plain", Integer.class, settings -> settings.backoff(ZERO, ZERO).archiveFor(Duration.ofDays(1)));
        keyed = trunkline.queue("keyed", Integer.class, settings -> settings.backoff(ZERO, ZERO));
        packed = trunkline.queue("packed", Integer.class, settings -> settings.packed());
        doomed = trunkline.queue("doomed", Integer.class);
        for (MessageQueue<Integer> queue : List.of(plain, keyed)) {
            queue.worker().concurrency(2).startInTransaction((tx, delivery) -> {
                record(tx, "done", queue, delivery);
                if (delivery.id() % 5 == 0 && delivery.attempt() == 1) {
                    throw new IOException("once");
                }
            });
        }
        packed.worker().batches(7, ofMillis(20)).startInTransaction((tx, batch) -> {
            for (Delivery<Integer> delivery : batch.deliveries()) {
                record(tx, "done", packed, delivery);
            }
        });
        trunkline
                .worker()
                .from(trunkline.queue("idle", Integer.class), delivery -> {})
                .from(doomed, delivery -> {
                    delivery.checkpoint(1);
                    throw new PermanentFailureException("doomed");
                })
                .start();
        sender.start();
    }

    /** Stops sending, and returns the errors that its sends met. The workers go on. */
    @Override
    public List<Exception> call() throws InterruptedException {
        stopped = true;
        sender.join();
        return faults;
    }

    @Override
    public void close() {
        stopped = true;
        trunkline.close();
        pool.close();
    }

    private void sendUntilStopped() {
        for (int round = 0; !stopped; round++) {
            String key = name + round % 3;
            try (Connection tx = pool.getConnection()) {
                record(tx, "sent", plain, plain.send(1).id(), null);
                record(tx, "sent", plain, plain.sendAsync(2).get().id(), null);
                record(tx, "sent", doomed, doomed.send(3).id(), null);
                tx.setAutoCommit(false);
                record(
                        tx,
                        "sent",
                        keyed,
                        keyed.send(tx, 4, options -> options.key(key)).id(),
                        key);
                for (Sent sent : packed.sendBatch(tx, List.of(5, 6, 7, 8, 9))) {
                    record(tx, "sent", packed, sent.id(), null);
                }
                tx.commit();
                Thread.sleep(20);
            } catch (Exception e) {
                faults.add(e);
            }
        }
    }

    private void record(Connection tx, String event, MessageQueue<Integer> queue, Delivery<Integer> delivery)
            throws SQLException {
        record(tx, event, queue, delivery.id(), delivery.key().orElse(null));
    }

    private void record(Connection tx, String event, MessageQueue<Integer> queue, long id, String key)
            throws SQLException {
        try (PreparedStatement insert =
                tx.prepareStatement("insert into record (event, library, queue, id, key) values (?, ?, ?, ?, ?)")) {
            insert.setString(1, event);
            insert.setString(2, name);
            insert.setString(3, queue.name());
            insert.setLong(4, id);
            insert.setString(5, key);
            insert.execute();
        }
    }
}
