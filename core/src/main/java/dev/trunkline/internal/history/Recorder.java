package dev.trunkline.internal.history;

import dev.trunkline.internal.Database;
import dev.trunkline.internal.Loop;
import dev.trunkline.internal.Sql;
import dev.trunkline.internal.Threads;
import dev.trunkline.internal.worker.Holder;
import dev.trunkline.internal.worker.Source;
import dev.trunkline.internal.worker.WorkerPlan;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.json.JsonMapper;

/** At each tick of history.sql, reports this process's workers and offers to sample the queues, if this role may. */
public final class Recorder implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Recorder.class);
    private static final long TICK_MILLIS = 10_000;

    private record Tick(Instant period, long nextInMillis) {}

    private final String instance = UUID.randomUUID().toString();
    private final Activity activity = new Activity();
    private final Loop loop = new Loop("history", "record its history", this::step);
    private final Database database;
    private final Supplier<List<WorkerPlan>> workers;
    private volatile boolean present;
    private long nextTickNanos;

    public Recorder(Database database, Supplier<List<WorkerPlan>> workers) {
        this.database = database;
        this.workers = workers;
        // A guess, until the database has told its time. Not at once, so that a brief command is over before it.
        tickIn(1_000 + Math.floorMod(-System.currentTimeMillis() - 1_000, TICK_MILLIS));
        if (database.mayExecute("_report")) {
            database.observers().add(activity);
            loop.start();
        }
    }

    /** Reports what is left, but does not wait long for a database that is out of reach. */
    @Override
    public synchronized void close() {
        loop.close();
        List<Map<String, Object>> rest = activity.drain();
        if (present || !rest.isEmpty()) {
            Thread last = Threads.start("history", () -> {
                try {
                    report(List.of(), rest);
                } catch (RuntimeException e) {
                    LOG.debug("The last seconds of history were not recorded", e);
                }
            });
            Threads.join(last, Duration.ofSeconds(1));
            last.interrupt();
        }
    }

    private void step() throws InterruptedException {
        Thread.sleep(
                Math.max(0, Duration.ofNanos(nextTickNanos - System.nanoTime()).toMillis()));
        tickIn(TICK_MILLIS);
        Tick tick = report(workers.get(), activity.drain());
        tickIn(tick.nextInMillis());
        int after = 0;
        do {
            after = ask(
                    new Sql("select trunkline._sample(?::timestamptz, ?)", tick.period(), after), row -> row.getInt(1));
        } while (after > 0);
    }

    private Tick report(List<WorkerPlan> plans, List<Map<String, Object>> done) {
        JsonMapper json = JsonMapper.shared();
        boolean tellWorkers = present || !plans.isEmpty();
        Tick tick = ask(
                new Sql(
                        "select * from trunkline._report(?, ?, ?::jsonb, ?::jsonb)",
                        instance,
                        tellWorkers ? Holder.NAME : null,
                        tellWorkers
                                ? json.writeValueAsString(
                                        plans.stream().map(Recorder::describe).toList())
                                : null,
                        json.writeValueAsString(done)),
                row -> new Tick(Sql.instant(row, "period"), Math.round(row.getDouble("next_in_ms"))));
        present = !plans.isEmpty();
        return tick;
    }

    private static Map<String, Object> describe(WorkerPlan plan) {
        return Map.of("queues", plan.sources().stream().map(Source::queue).toList(), "concurrency", plan.concurrency());
    }

    private <R> R ask(Sql sql, Sql.Row<R> reader) {
        return database.callBriefly(connection -> sql.commit(connection, reader))
                .get(0);
    }

    private void tickIn(long millis) {
        nextTickNanos = System.nanoTime() + Duration.ofMillis(millis).toNanos();
    }
}
