package dev.trunkline.bench;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.LongAdder;

/** Threads that each repeat a step as fast as they can. */
final class Clients {
    /** Does some work, and returns for how many messages. */
    @FunctionalInterface
    interface Step {
        int run() throws Exception;
    }

    /**
     * Rates are in messages a second.
     *
     * @param messages all that the steps reported, whether the clock ran or not
     */
    record Result(double rate, double lastThirdRate, long messages) {}

    private record Reading(long nanos, long messages) {
        double rateSince(Reading earlier) {
            return (messages - earlier.messages) * 1e9 / (nanos - earlier.nanos);
        }
    }

    private final LongAdder messages = new LongAdder();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final ExecutorCompletionService<Boolean> ended = new ExecutorCompletionService<>(threads);
    private volatile boolean stopping;

    private Clients() {}

    /** The clock starts once each client has done some steps, since a new connection must first compile and plan. */
    static Result run(int count, Duration duration, Step step) throws Exception {
        var clients = new Clients();
        try {
            return clients.measure(count, duration, step);
        } finally {
            clients.stopping = true;
            clients.threads.shutdown();
        }
    }

    private Result measure(int count, Duration duration, Step step) throws Exception {
        var warm = new CountDownLatch(count);
        for (int client = 0; client < count; client++) {
            var unused = ended.submit(() -> repeat(step, warm));
        }
        Tally.await("the clients to start", () -> {
            readAfter(Duration.ZERO);
            return warm.getCount() == 0;
        });
        Reading start = readAfter(Duration.ZERO);
        Reading twoThirds = readAfter(duration.multipliedBy(2).dividedBy(3));
        Reading end = readAfter(duration.dividedBy(3));
        stopping = true;
        for (int client = 0; client < count; client++) {
            ended.take().get();
        }
        return new Result(end.rateSince(start), end.rateSince(twoThirds), messages.sum());
    }

    private boolean repeat(Step step, CountDownLatch warm) throws Exception {
        for (long steps = 1; !stopping; steps++) {
            messages.add(step.run());
            // The driver prepares a statement at its 5th use, and the server settles on a plan after 5 more.
            if (steps == 15) {
                warm.countDown();
            }
        }
        return true;
    }

    /** Throws at once if a client does. */
    private Reading readAfter(Duration wait) throws InterruptedException, ExecutionException {
        Future<Boolean> failed = ended.poll(wait.toNanos(), NANOSECONDS);
        if (failed != null) {
            failed.get();
        }
        return new Reading(System.nanoTime(), messages.sum());
    }
}
