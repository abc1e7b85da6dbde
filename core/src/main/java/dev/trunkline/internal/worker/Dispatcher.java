package dev.trunkline.internal.worker;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.trunkline.TrunklineException;
import dev.trunkline.Worker;
import dev.trunkline.internal.Database;
import dev.trunkline.internal.Outage;
import dev.trunkline.internal.Sql;
import dev.trunkline.internal.SqlErrors;
import dev.trunkline.internal.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A worker. Its one thread repeats an exchange with the database: acknowledge what has finished, and claim as many
 * messages as there are free slots, in one round trip and one commit. Handlers run on other threads.
 */
public final class Dispatcher implements Worker {
    private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);
    private static final Duration TIME_TO_SETTLE = Duration.ofSeconds(5);

    private final WorkerPlan plan;
    private final Database database;
    private final Heartbeats heartbeats;
    private final Watcher watcher;
    private final Consumer<Dispatcher> onClosed;
    private final Map<String, Job> jobs = new LinkedHashMap<>();
    private final Shares shares;
    private final Executor executor;
    private final Slots slots;
    private final Runnable wake;
    private final Outage outage;
    private final Thread thread;

    /** Claimed, and their outcomes not yet written. */
    private final Set<Run> open = ConcurrentHashMap.newKeySet();

    public Dispatcher(
            WorkerPlan plan, Database database, Heartbeats heartbeats, Watcher watcher, Consumer<Dispatcher> onClosed) {
        this.plan = plan;
        this.database = database;
        this.heartbeats = heartbeats;
        this.watcher = watcher;
        this.onClosed = onClosed;
        plan.sources().forEach(source -> jobs.put(source.queue(), source.job()));
        String name = String.join("+", jobs.keySet());
        shares = new Shares(plan.sources());
        executor = plan.executor() != null ? plan.executor() : handlerThreads(name, plan.concurrency());
        slots = new Slots(plan.concurrency());
        wake = slots::mayHaveWork;
        outage = new Outage("work on " + name);
        thread = Threads.create("worker-" + name, this::dispatch);
        thread.setDaemon(false);
    }

    public void start() {
        thread.start();
    }

    /** Begins the grace period. */
    public void stopClaiming() {
        slots.stopClaiming();
    }

    @Override
    public void close() {
        stopClaiming();
        Threads.join(thread, plan.gracePeriod().minus(slots.sinceClaimingStopped()));
        open.forEach(run -> run.stop("the worker is shutting down", Outcome.RELEASED));
        Threads.join(thread, Run.TIME_TO_HEED_A_STOP.plus(TIME_TO_SETTLE));
        if (thread.isAlive()) {
            LOG.warn(
                    "Closing with {} outcomes unwritten. Those messages come back when their leases end.", open.size());
            thread.interrupt();
            open.forEach(heartbeats::remove);
        }
        onClosed.accept(this);
    }

    private void dispatch() {
        List<Run> ended = new ArrayList<>();
        try {
            while (slots.awaitTask(ended, open::isEmpty)) {
                try {
                    exchange(ended);
                    outage.end();
                } catch (RuntimeException | OutOfMemoryError fault) {
                    slots.mayHaveWork();
                    outage.pauseAfter(fault);
                }
            }
        } catch (InterruptedException abandoned) {
            Thread.currentThread().interrupt();
        } finally {
            jobs.keySet().forEach(queue -> watcher.unwatch(queue, wake));
            if (plan.executor() == null) {
                ((ExecutorService) executor).shutdown();
            }
        }
    }

    private void exchange(List<Run> ended) {
        int free = slots.beginClaim(ended);
        boolean wasBusy = !ended.isEmpty();
        List<Sql> acks = settle(ended, free > 0 && !outage.isOn());
        Claim claim = free == 0
                ? null
                : database.callBriefly(
                        connection -> Claim.make(connection, acks, shares.turns(free), free, caution(ended)));
        for (Run run : ended) {
            heartbeats.remove(run);
            open.remove(run);
        }
        ended.clear();
        if (claim == null) {
            return;
        }
        startRuns(claim);
        if (claim.stoppedEarly() || claim.messages().size() == free) {
            slots.mayHaveWork();
        } else {
            jobs.keySet()
                    .forEach(queue -> watcher.watch(
                            queue, wake, wasBusy || !claim.messages().isEmpty()));
        }
    }

    /** Writes the outcomes, but for the acknowledgements that may go with the claim, which it returns. */
    private List<Sql> settle(List<Run> ended, boolean keepAcks) {
        // In order of queue, so that two workers lock rows in the same order.
        Map<String, Settlement> byQueue = new TreeMap<>();
        ended.forEach(run -> run.addOutcomesTo(byQueue.computeIfAbsent(run.queue(), Settlement::new)));
        List<Sql> acks = new ArrayList<>();
        for (Settlement settlement : byQueue.values()) {
            try {
                if (keepAcks) {
                    settlement.commitSetbacks(database);
                    settlement.acks().ifPresent(acks::add);
                } else {
                    settlement.commit(database);
                }
            } catch (TrunklineException e) {
                if (!SqlErrors.unknownQueue(e)) {
                    throw e;
                }
            }
        }
        return acks;
    }

    private Claim.Caution caution(List<Run> ended) {
        return open.stream().anyMatch(run -> run.isSuspect() && !ended.contains(run))
                ? Claim.Caution.NO_SUSPECTS
                : Claim.Caution.WARY;
    }

    private void startRuns(Claim claim) {
        RejectedExecutionException rejection = null;
        for (Claimed message : claim.messages()) {
            var run = new Run(List.of(message), claim.askedAt(), plan.timeout(), slots::giveUpOn);
            Job job = requireNonNull(jobs.get(run.queue()));
            open.add(run);
            heartbeats.add(run);
            if (!slots.take()) {
                run.stop("the worker is shutting down", Outcome.RELEASED);
            }
            try {
                executor.execute(() -> {
                    try {
                        run.perform(job);
                    } finally {
                        slots.free(run);
                    }
                });
            } catch (RejectedExecutionException e) {
                run.stop("the executor refused it", Outcome.RELEASED);
                slots.free(run);
                rejection = e;
            }
        }
        if (rejection != null) {
            throw rejection;
        }
    }

    private static ExecutorService handlerThreads(String name, int concurrency) {
        var count = new AtomicInteger();
        var pool = new ThreadPoolExecutor(
                concurrency,
                concurrency,
                60,
                SECONDS,
                new LinkedBlockingQueue<>(),
                task -> Threads.create("handler-" + name + "-" + count.incrementAndGet(), task));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }
}
