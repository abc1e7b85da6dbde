package dev.trunkline.internal.worker;

import dev.trunkline.TrunklineException;
import dev.trunkline.internal.db.BorrowedConnection;
import dev.trunkline.internal.db.ReservedConnection;
import dev.trunkline.internal.db.SqlErrors;
import dev.trunkline.internal.handler.Execution;
import dev.trunkline.internal.handler.Outcome;
import dev.trunkline.internal.runtime.Loop;
import dev.trunkline.internal.store.LeaseStatus;
import dev.trunkline.internal.store.LeasedMessage;
import dev.trunkline.internal.store.QueueStore;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Renews the leases of all of a Trunkline's executions on a reserved connection, and stops the executions that lose theirs. */
public final class Heartbeats implements AutoCloseable {
    private static final long TICK_MILLIS = 50;

    private final QueueStore store;
    private final ReservedConnection connection;
    private final Set<Execution> executions = ConcurrentHashMap.newKeySet();
    private final Set<String> urgentQueues = ConcurrentHashMap.newKeySet();
    private final Loop renewing = new Loop("heartbeats", "renew leases", this::renew);
    private final Loop watchdog = new Loop("watchdog", "watch its handlers", this::watch);

    public Heartbeats(QueueStore store, BorrowedConnection connection) {
        this.store = store;
        this.connection = new ReservedConnection(store.database(), connection);
        renewing.start();
        watchdog.start();
    }

    /** Something in this queue was cancelled; renewing finds out what. */
    public void renewNow(String queue) {
        urgentQueues.add(queue);
    }

    void add(Execution execution) {
        executions.add(execution);
    }

    void remove(Execution execution) {
        executions.remove(execution);
    }

    private void watch() throws InterruptedException {
        Thread.sleep(TICK_MILLIS);
        long now = System.nanoTime();
        executions.forEach(execution -> execution.watch(now));
    }

    private void renew() throws InterruptedException {
        Thread.sleep(TICK_MILLIS);
        long now = System.nanoTime();
        Set<String> due = new HashSet<>(urgentQueues);
        urgentQueues.removeAll(due);
        executions.stream()
                .filter(execution -> execution.needsRenewal(now))
                .forEach(execution -> due.add(execution.queue()));
        // All of a queue's executions at once, so that a thousand long jobs need no more commits than one.
        for (String queue : due) {
            renew(executions.stream()
                    .filter(execution -> execution.queue().equals(queue))
                    .toList());
        }
    }

    private void renew(List<Execution> due) {
        if (due.isEmpty()) {
            return;
        }
        List<LeasedMessage> messages =
                due.stream().flatMap(execution -> execution.messages().stream()).toList();
        // The longest of their leases, should the queue's setting have changed: each execution counts on its own.
        Duration lease = due.stream()
                .map(Execution::lease)
                .max(Comparator.naturalOrder())
                .orElseThrow();

        var socketTimeout = Duration.ofMillis(Math.max(1000, Math.min(lease.toMillis() / 3, 10_000)));
        long askedAt = System.nanoTime();
        List<LeaseStatus> statuses;
        try {
            statuses = connection.call(socketTimeout, open -> store.extend(open, messages, lease));
        } catch (TrunklineException e) {
            if (!SqlErrors.unknownQueue(e)) {
                throw e;
            }
            statuses = Collections.nCopies(messages.size(), LeaseStatus.LOST);
        }
        Iterator<LeaseStatus> answers = statuses.iterator();
        for (Execution execution : due) {
            Set<LeaseStatus> own = new HashSet<>();
            for (LeasedMessage message : execution.messages()) {
                LeaseStatus status = answers.next();
                if (!execution.isCommitted(message)) {
                    own.add(status);
                }
            }
            if (own.contains(LeaseStatus.CANCELLED)) {
                execution.stop("it was cancelled", Outcome.RELEASED);
            } else if (own.contains(LeaseStatus.LOST)) {
                execution.stop("it has a new holder or is gone", Outcome.RELEASED);
            } else if (!own.contains(LeaseStatus.LOCKED)) {
                execution.renewed(askedAt);
            }
        }
    }

    @Override
    public void close() {
        watchdog.close();
        renewing.close();
        connection.close();
    }
}
