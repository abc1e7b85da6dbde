package dev.trunkline.bench;

import static java.time.Duration.ofMillis;

import com.zaxxer.hikari.HikariDataSource;
import dev.trunkline.MessageQueue;
import dev.trunkline.QueueStats;
import dev.trunkline.Trunkline;
import dev.trunkline.Worker;
import dev.trunkline.bench.ClickStream.Click;
import dev.trunkline.bench.rig.ChildJvm;
import dev.trunkline.bench.rig.Database;
import dev.trunkline.bench.rig.Tally;
import java.sql.PreparedStatement;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A link shortener's producer and worker in one small JVM. Arguments: clicks a second, and milliseconds for each phase. */
final class ClickProgram {
    static final int HEAP_MB = 256;

    /** A worker whose backlog holds so many seconds of clicks is not keeping up. */
    static final int BEHIND_SECONDS = 2;

    private static final String FOLD = """
            update counts set clicks = clicks + added
              from unnest(?, ?) folded (link, added) where counts.link = folded.link""";

    /** Times are in milliseconds. */
    record Result(
            double sentPerSecond,
            double countedPerSecond,
            double worstLag,
            long worstBacklog,
            long lastBacklog,
            double callP99,
            double durableMedian,
            double durableP99,
            @Nullable Recovery recovery) {}

    /** How a worker fared after its pause, while the clicks went on. */
    record Recovery(long backlogAfterPause, double seconds, boolean caughtUp) {
        @Override
        public String toString() {
            return String.format(
                    Locale.ROOT,
                    "%,d waiting, %s %.0f s",
                    backlogAfterPause,
                    caughtUp ? "caught up in" : "still behind after",
                    seconds);
        }
    }

    private final MessageQueue<Click> clicks;
    private final LongAdder counted = new LongAdder();
    private final AtomicLong worstLagNanos = new AtomicLong();

    private ClickProgram(MessageQueue<Click> clicks) {
        this.clicks = clicks;
    }

    public static void main(String[] arguments) throws Exception {
        try (HikariDataSource pool = Database.fullPool(ChildJvm.url(), 8);
                Trunkline trunkline = Trunkline.open(pool)) {
            var program = new ClickProgram(trunkline.queue("clicks", Click.class));
            int rate = Integer.parseInt(arguments[0]);
            var stream = new ClickStream(program.clicks, rate);
            Result result = program.run(stream, rate, ofMillis(Long.parseLong(arguments[1])));
            trunkline.flush();
            program.awaitCounted(stream.sent());
            stream.requireCounted(pool);
            ChildJvm.answer(result);
        }
    }

    private Result run(ClickStream stream, int rate, Duration phase) throws Exception {
        Worker worker = startWorker();
        stream.sendUntil(after(phase.dividedBy(6)));

        worstLagNanos.set(0);
        long countedBefore = counted.sum();
        long started = System.nanoTime();
        var steady = CompletableFuture.supplyAsync(() -> stream.sendUntil(after(phase)));
        long worstBacklog = 0;
        long lastBacklog = 0;
        while (!steady.isDone()) {
            lastBacklog = backlog();
            worstBacklog = Math.max(worstBacklog, lastBacklog);
            Thread.sleep(phase.toMillis() / 240);
        }
        double countedPerSecond = (counted.sum() - countedBefore) * 1e9 / (System.nanoTime() - started);
        double worstLag = worstLagNanos.get() / 1e6;

        ClickStream.Times times = steady.join();
        return new Result(
                times.rate(),
                countedPerSecond,
                worstLag,
                worstBacklog,
                lastBacklog,
                times.call().getValueAtPercentile(99) / 1e6,
                times.durable().getValueAtPercentile(50) / 1e6,
                times.durable().getValueAtPercentile(99) / 1e6,
                lastBacklog < (long) BEHIND_SECONDS * rate ? pause(worker, stream, rate, phase) : null);
    }

    /** Stops the worker for a phase, and gives a new one three phases to catch up. */
    private Recovery pause(Worker worker, ClickStream stream, int rate, Duration phase) throws InterruptedException {
        var over = new AtomicBoolean();
        var onwards = CompletableFuture.runAsync(() -> stream.sendUntil(over::get));
        worker.close();
        Thread.sleep(phase.toMillis());
        long backlogAfterPause = backlog();
        long returned = System.nanoTime();
        BooleanSupplier tooLate = after(phase.multipliedBy(3));
        startWorker();
        boolean caughtUp = false;
        while (!caughtUp && !tooLate.getAsBoolean()) {
            Thread.sleep(phase.toMillis() / 60);
            caughtUp = backlog() < rate / 2;
        }
        var recovery = new Recovery(backlogAfterPause, (System.nanoTime() - returned) / 1e9, caughtUp);
        over.set(true);
        onwards.join();
        return recovery;
    }

    /** Waits for as long as the worker makes headway, since one that fell behind may have millions left. */
    private void awaitCounted(long sent) throws Exception {
        while (counted.sum() < sent) {
            long before = counted.sum();
            Tally.await("more clicks to be counted", () -> counted.sum() > before || counted.sum() >= sent);
        }
        Tally.await("the last count's commit", () -> backlog() == 0);
    }

    private Worker startWorker() {
        return clicks.worker().batches(10_000, ofMillis(200)).startInTransaction((tx, batch) -> {
            var added = new int[ClickStream.LINKS];
            batch.deliveries().forEach(click -> added[click.body().link()]++);
            int[] links = IntStream.range(0, added.length)
                    .filter(link -> added[link] > 0)
                    .toArray();
            try (PreparedStatement fold = Database.prepare(
                    tx,
                    FOLD,
                    links,
                    IntStream.of(links).map(link -> added[link]).toArray())) {
                fold.execute();
            }
            counted.add(batch.deliveries().size());
            worstLagNanos.accumulateAndGet(
                    System.nanoTime() - batch.deliveries().get(0).body().at(), Math::max);
        });
    }

    private long backlog() {
        QueueStats stats = clicks.stats();
        return stats.ready() + stats.leased() + stats.delayed();
    }

    private static BooleanSupplier after(Duration time) {
        long end = System.nanoTime() + time.toNanos();
        return () -> System.nanoTime() - end > 0;
    }
}
