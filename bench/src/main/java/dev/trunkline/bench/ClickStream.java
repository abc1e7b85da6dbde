package dev.trunkline.bench;

import dev.trunkline.MessageQueue;
import dev.trunkline.Sent;
import dev.trunkline.bench.rig.Bench;
import dev.trunkline.bench.rig.Tally;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import javax.sql.DataSource;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;

/** Clicks that arrive at a fixed rate, each through its own call of sendAsync. Only a full send buffer holds them up. */
final class ClickStream {
    static final int LINKS = 10_000;
    private static final int MOST_AT_ONCE = 1_000;

    /** The time is the monotonic clock's, when the click was due. */
    record Click(int link, long at, String referrer) {}

    /** In nanoseconds. The time until durable runs from when the click was due, so a stall cannot hide. */
    record Times(Histogram call, Histogram durable, double rate) {}

    private final MessageQueue<Click> queue;
    private final int perSecond;
    private final SplittableRandom random = new SplittableRandom(1);
    private final long[] sentByLink = new long[LINKS];
    private final LongAdder failed = new LongAdder();

    ClickStream(MessageQueue<Click> queue, int perSecond) {
        this.queue = queue;
        this.perSecond = perSecond;
    }

    /** Sends until told to stop, which it asks once a millisecond, or once in a thousand clicks if it is behind. */
    Times sendUntil(BooleanSupplier stop) {
        var call = new Histogram(Bench.PATIENCE.toNanos(), 3);
        var durable = new ConcurrentHistogram(Bench.PATIENCE.toNanos(), 3);
        long started = System.nanoTime();
        long sent = 0;
        while (!stop.getAsBoolean()) {
            long due = (long) ((System.nanoTime() - started) / 1e9 * perSecond);
            for (long last = Math.min(due, sent + MOST_AT_ONCE); sent < last; sent++) {
                long dueAt = started + (long) (sent * 1e9 / perSecond);
                int link = random.nextBoolean() ? 0 : random.nextInt(1, LINKS);
                sentByLink[link]++;
                long before = System.nanoTime();
                CompletableFuture<Sent> stored =
                        queue.sendAsync(new Click(link, dueAt, "https://news.example.com/item/123456"));
                call.recordValue(System.nanoTime() - before);
                var unused = stored.whenComplete((result, failure) -> {
                    durable.recordValue(Math.max(0, System.nanoTime() - dueAt));
                    if (failure != null) {
                        failed.increment();
                    }
                });
            }
            if (sent == due) {
                LockSupport.parkNanos(1_000_000);
            }
        }
        return new Times(call, durable, sent * 1e9 / (System.nanoTime() - started));
    }

    long sent() {
        return LongStream.of(sentByLink).sum();
    }

    /** Throws unless every send succeeded and the table has each link's clicks. */
    void requireCounted(DataSource pool) throws SQLException {
        Tally.requireCount("sends that failed", 0, failed.sum());
        try (Connection connection = pool.getConnection();
                PreparedStatement query = connection.prepareStatement("select link, clicks from counts");
                ResultSet row = query.executeQuery()) {
            while (row.next()) {
                Tally.requireCount("clicks on link " + row.getInt(1), sentByLink[row.getInt(1)], row.getLong(2));
            }
        }
    }
}
