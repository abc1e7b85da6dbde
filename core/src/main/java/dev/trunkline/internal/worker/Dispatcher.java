package dev.trunkline.internal.worker;

import dev.trunkline.Worker;
import dev.trunkline.internal.Database;
import dev.trunkline.internal.Outage;
import dev.trunkline.internal.Sql;
import dev.trunkline.internal.Threads;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A worker. Its thread repeats an exchange with the database: acknowledge what has finished, and claim as many messages
 * as there are free slots, in one round trip and one commit. Handlers run on other threads.
 *
 * <p>With many slots, half of them would stand idle during each commit. So a second thread joins in while there is a
 * backlog, and each claims for half.
 */
public final class Dispatcher implements Worker {
    private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);
    private static final Duration TIME_TO_SETTLE = Duration.ofSeconds(5);
    private static final int SLOTS_FOR_TWO_THREADS = 32;

    private final WorkerPlan plan;
    private final Database database;
    private final Watcher watcher;
    private final Consumer<Dispatcher> onClosed;
    private final Shares shares;
    private final Slots slots;
    private final Runs runs;
    private final Runnable wake;
    private final Thread first;
    private final @Nullable Thread second;

    public Dispatcher(
            WorkerPlan plan, Database database, Heartbeats heartbeats, Watcher watcher, Consumer<Dispatcher> onClosed) {
        this.plan = plan;
        this.database = database;
        this.watcher = watcher;
        this.onClosed = onClosed;
        int size = plan.concurrency();
        boolean twoThreads = plan.batching() == null && size >= SLOTS_FOR_TWO_THREADS;
        shares = new Shares(plan.sources());
        slots = new Slots(size, plan.batching() != null ? 1 : twoThreads ? size - size / 2 : size);
        runs = new Runs(plan, slots, heartbeats);
        wake = slots::mayHaveWork;
        first = Threads.create("worker-" + plan.name(), () -> dispatch(false));
        first.setDaemon(false);
        second = twoThreads ? Threads.create("worker-2-" + plan.name(), () -> dispatch(true)) : null;
    }

    public WorkerPlan plan() {
        return plan;
    }

    public void start() {
        first.start();
        if (second != null) {
            second.start();
        }
    }

    /** Begins the grace period. */
    public void stopClaiming() {
        slots.stopClaiming();
    }

    @Override
    public void close() {
        stopClaiming();
        Threads.join(first, plan.gracePeriod().minus(slots.sinceClaimingStopped()));
        runs.stopAll();
        Threads.join(first, Run.TIME_TO_HEED_A_STOP.plus(TIME_TO_SETTLE));
        if (first.isAlive()) {
            LOG.warn(
                    "Closing with {} outcomes unwritten. Those messages come back when their leases end.", runs.size());
            first.interrupt();
        }
        if (second != null) {
            second.interrupt();
        }
        plan.sources().forEach(source -> watcher.unwatch(source.queue(), wake));
        runs.close();
        onClosed.accept(this);
    }

    private void dispatch(boolean isSecond) {
        var outage = new Outage("work on " + plan.name());
        var unsettled = new Unsettled(database);
        List<Run> ended = unsettled.runs();
        try {
            for (int free; (free = slots.beginExchange(ended, isSecond, () -> runs.size() == 0)) != Slots.FINISHED; ) {
                // Only one thread takes suspects, so that no two are claimed at once.
                boolean noSuspects = isSecond || runs.haveSuspectBesides(ended);
                try {
                    exchange(
                            unsettled,
                            free,
                            noSuspects ? Claim.Caution.NO_SUSPECTS : Claim.Caution.WARY,
                            outage.isOn());
                    outage.end();
                } catch (RuntimeException | OutOfMemoryError fault) {
                    slots.mayHaveWork();
                    outage.pauseAfter(fault);
                }
            }
        } catch (InterruptedException abandoned) {
            Thread.currentThread().interrupt();
        }
    }

    private void exchange(Unsettled unsettled, int free, Claim.Caution caution, boolean afterFault) {
        boolean wasBusy = !unsettled.runs().isEmpty();
        int filled = 0;
        try {
            // After a fault the acknowledgements go alone, in case it is the claim that fails.
            List<Sql> acks = unsettled.write(free > 0 && !afterFault);
            Claim claim = free == 0
                    ? null
                    : database.callBriefly(
                            connection -> Claim.make(connection, database.observers(), acks, request(free, caution)));
            runs.forget(unsettled.runs());
            unsettled.clear();
            if (claim != null) {
                List<List<Claimed>> groups =
                        plan.batching() == null || claim.messages().isEmpty()
                                ? claim.messages().stream().map(List::of).toList()
                                : List.of(claim.messages());
                filled = groups.size();
                runs.start(groups, claim.askedAt());
                planNextClaim(claim, filled == free, wasBusy || filled > 0);
            }
        } finally {
            slots.endExchange(free, filled);
        }
    }

    private Claim.Request request(int free, Claim.Caution caution) {
        WorkerPlan.Batching batching = plan.batching();
        return batching == null
                ? new Claim.Request(shares.turns(free), free, caution, Duration.ZERO)
                : new Claim.Request(shares.turns(batching.size()), batching.size(), caution, batching.maxWait());
    }

    private void planNextClaim(Claim claim, boolean filledAll, boolean wasBusy) {
        if (claim.comeAgainIn() != null) {
            slots.claimAfter(claim.comeAgainIn());
        } else if (!filledAll) {
            plan.sources().forEach(source -> watcher.watch(source.queue(), wake, wasBusy));
        }
    }
}
