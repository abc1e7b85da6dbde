package dev.trunkline.bench;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.SchedulerName;
import com.github.kagkarlsson.scheduler.task.TaskInstance;
import com.github.kagkarlsson.scheduler.task.helper.OneTimeTask;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import dev.trunkline.MessageQueue;
import dev.trunkline.Trunkline;
import dev.trunkline.bench.Figure.Target;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/** A worker drains a queue of empty jobs, beside db-scheduler. */
final class Drain implements Scenario {
    private static final String DB_SCHEDULER_TABLE = """
            create table scheduled_tasks (
              task_name text, task_instance text, primary key (task_name, task_instance),
              task_data bytea, priority smallint, execution_time timestamptz not null, version bigint not null,
              picked boolean not null, picked_by text, last_heartbeat timestamptz,
              last_success timestamptz, last_failure timestamptz, consecutive_failures int);
            create index on scheduled_tasks (execution_time);
            create index on scheduled_tasks (last_heartbeat);
            create index on scheduled_tasks (priority desc, execution_time)""";

    record Empty() {}

    @Override
    public String name() {
        return "drain";
    }

    @Override
    public List<Figure> run(Bench bench) throws Exception {
        int jobs = bench.size(100_000, 1_000);
        int handlers = bench.size(64, 8);
        List<List<Double>> rates = bench.interleave(
                ofSeconds(25),
                3,
                List.of(
                        warmUp -> trunkline(bench, warmUp ? jobs / 3 : jobs, handlers),
                        warmUp -> dbScheduler(bench, warmUp ? jobs / 3 : jobs, handlers)));
        return List.of(Figure.ratio(
                String.format(Locale.ROOT, "Drain %,d empty jobs with %d handlers", jobs, handlers),
                Measure.median(rates.get(0), "jobs/s"),
                "db-scheduler",
                Measure.median(rates.get(1), "jobs/s"),
                Target.atLeast(3)));
    }

    private static double trunkline(Bench bench, int jobs, int handlers) throws Exception {
        try (Database database = newDatabase(bench, handlers);
                Trunkline trunkline = Trunkline.open(database.pool())) {
            var tally = new Tally();
            MessageQueue<Empty> queue = trunkline.queue("jobs", Empty.class);
            queue.sendBatch(Collections.nCopies(jobs, new Empty())).forEach(sent -> tally.sent(sent.id()));
            return drain(
                    database,
                    "trunkline.messages",
                    tally,
                    jobs,
                    () -> queue.worker().concurrency(handlers).start(delivery -> tally.done(delivery.id())));
        }
    }

    private static double dbScheduler(Bench bench, int jobs, int handlers) throws Exception {
        try (Database database = newDatabase(bench, handlers)) {
            database.execute(DB_SCHEDULER_TABLE);
            var tally = new Tally();
            OneTimeTask<Void> task =
                    Tasks.oneTime("jobs").execute((job, context) -> tally.done(Long.parseLong(job.getId())));
            Scheduler scheduler = Scheduler.create(database.pool(), task)
                    .schedulerName(new SchedulerName.Fixed("bench"))
                    .threads(handlers)
                    // The deepest prefetch in its own published benchmark.
                    .pollUsingLockAndFetch(4, 20)
                    .pollingInterval(ofMillis(100))
                    .build();
            List<TaskInstance<?>> instances = new ArrayList<>();
            for (int id = 0; id < jobs; id++) {
                instances.add(task.instance(Integer.toString(id)));
                tally.sent(id);
            }
            scheduler.scheduleBatch(instances, Instant.now());
            return drain(database, "scheduled_tasks", tally, jobs, () -> {
                scheduler.start();
                return scheduler::stop;
            });
        }
    }

    /** db-scheduler deletes each job from its handler's thread, so no handler should have to wait for a connection. */
    private static Database newDatabase(Bench bench, int handlers) throws SQLException {
        return bench.newDatabase(handlers + 4);
    }

    /** Jobs a second, from the worker's start until the last job's removal is committed. */
    private static double drain(Database database, String table, Tally tally, int jobs, Supplier<AutoCloseable> start)
            throws Exception {
        database.settle();
        long started = System.nanoTime();
        long nanos;
        try (AutoCloseable unused = start.get()) {
            tally.awaitDone(jobs);
            Tally.await(
                    table + " to be empty",
                    () -> database.value(Boolean.class, "select not exists (select from " + table + ")"));
            nanos = System.nanoTime() - started;
        }
        tally.requireEachDoneOnce();
        return jobs * 1e9 / nanos;
    }
}
