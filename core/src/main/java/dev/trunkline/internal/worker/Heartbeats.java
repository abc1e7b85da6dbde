package dev.trunkline.internal.worker;

import dev.trunkline.TrunklineException;
import dev.trunkline.internal.Borrowed;
import dev.trunkline.internal.Database;
import dev.trunkline.internal.Loop;
import dev.trunkline.internal.Sql;
import dev.trunkline.internal.SqlErrors;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Renews the leases of all of a Trunkline's runs on a reserved connection, and stops the runs that lose theirs. */
public final class Heartbeats implements AutoCloseable {
    private static final long TICK_MILLIS = 50;

    private final Reserved connection;
    private final Set<Run> runs = ConcurrentHashMap.newKeySet();
    private final Set<String> urgentQueues = ConcurrentHashMap.newKeySet();
    private final Loop renewing = new Loop("heartbeats", "renew leases", this::renew);
    private final Loop watchdog = new Loop("watchdog", "watch its handlers", this::watch);

    public Heartbeats(Database database, Borrowed connection) {
        this.connection = new Reserved(database, connection);
        renewing.start();
        watchdog.start();
    }

    /** Something in this queue was cancelled; renewing finds out what. */
    public void renewNow(String queue) {
        urgentQueues.add(queue);
    }

    void add(Run run) {
        runs.add(run);
    }

    void remove(Run run) {
        runs.remove(run);
    }

    private void watch() throws InterruptedException {
        Thread.sleep(TICK_MILLIS);
        long now = System.nanoTime();
        runs.forEach(run -> run.watch(now));
    }

    private void renew() throws InterruptedException {
        Thread.sleep(TICK_MILLIS);
        long now = System.nanoTime();
        Set<String> due = new HashSet<>(urgentQueues);
        urgentQueues.removeAll(due);
        runs.stream().filter(run -> run.needsRenewal(now)).forEach(run -> due.add(run.queue()));
        // All of a queue's runs at once, so that a thousand long jobs need no more commits than one.
        for (String queue : due) {
            renew(queue, runs.stream().filter(run -> run.queue().equals(queue)).toList());
        }
    }

    private void renew(String queue, List<Run> due) {
        if (due.isEmpty()) {
            return;
        }
        List<Claimed> messages =
                due.stream().flatMap(run -> run.messages().stream()).toList();
        // The longest of their leases, should the queue's setting have changed: each run counts on its own.
        Duration lease =
                due.stream().map(Run::lease).max(Comparator.naturalOrder()).orElseThrow();
        var extend = new Sql(
                "select status from trunkline.extend_batch(?, ?, ?, ?::interval)",
                queue,
                Claimed.ids(messages),
                Claimed.tokens(messages),
                lease);
        var patience = Duration.ofMillis(Math.max(1000, Math.min(lease.toMillis() / 3, 10_000)));
        long askedAt = System.nanoTime();
        List<String> statuses;
        try {
            statuses = connection.call(patience, open -> extend.commit(open, row -> row.getString(1)));
        } catch (TrunklineException e) {
            if (!SqlErrors.unknownQueue(e)) {
                throw e;
            }
            statuses = Collections.nCopies(messages.size(), "lost");
        }
        Iterator<String> answers = statuses.iterator();
        for (Run run : due) {
            Set<String> own = new HashSet<>();
            for (Claimed message : run.messages()) {
                String status = answers.next();
                if (!run.isCommitted(message)) {
                    own.add(status);
                }
            }
            if (own.contains("cancelled")) {
                run.stop("it was cancelled", Outcome.RELEASED);
            } else if (own.contains("lost")) {
                run.stop("it has a new holder or is gone", Outcome.RELEASED);
            } else if (!own.contains("locked")) {
                run.renewed(askedAt);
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
