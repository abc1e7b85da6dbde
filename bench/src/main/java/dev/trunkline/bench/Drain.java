package dev.trunkline.bench;

import static java.time.Duration.ofSeconds;

import dev.trunkline.bench.contenders.DbSchedulerJobs;
import dev.trunkline.bench.contenders.JobLibrary;
import dev.trunkline.bench.contenders.JobRunrJobs;
import dev.trunkline.bench.contenders.TrunklineJobs;
import dev.trunkline.bench.report.Comparison;
import dev.trunkline.bench.report.Figure;
import dev.trunkline.bench.report.Figure.Target;
import dev.trunkline.bench.report.Finding;
import dev.trunkline.bench.rig.Bench;
import dev.trunkline.bench.rig.Database;
import dev.trunkline.bench.rig.Job;
import dev.trunkline.bench.rig.Meter;
import dev.trunkline.bench.rig.Tally;
import dev.trunkline.bench.rig.Throughput;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** A worker drains a queue of jobs that do nothing, beside the Java peers. */
final class Drain implements Scenario {
    private static final String IN_BATCHES = "Trunkline, sent in batches";
    private static final String DEEP_PREFETCH = "db-scheduler, prefetch of 20";
    private static final String SHALLOW_PREFETCH = "db-scheduler, prefetch of 4";

    @FunctionalInterface
    private interface Library {
        JobLibrary on(Database database) throws Exception;
    }

    @Override
    public String name() {
        return "drain";
    }

    @Override
    public List<Finding> run(Bench bench) throws Exception {
        // The faster a contender, the more jobs it gets, so that each works for about ten seconds.
        int jobs = bench.size(100_000, 300);
        int handlers = bench.size(64, 8);
        Target lead = Target.atLeast(4);
        Comparison comparison = new Race()
                .add("Trunkline, sent singly", drain(bench, TrunklineJobs::singly, 3 * jobs, handlers))
                .add(IN_BATCHES, drain(bench, TrunklineJobs::inBatches, 5 * jobs, handlers))
                .add(DEEP_PREFETCH, lead, drain(bench, on -> new DbSchedulerJobs(on, 4, 20), jobs, handlers))
                .add(SHALLOW_PREFETCH, lead, drain(bench, on -> new DbSchedulerJobs(on, 1, 4), jobs, handlers))
                .add("JobRunr", lead, drain(bench, JobRunrJobs::new, jobs / 5, handlers))
                .run(bench, String.format(Locale.ROOT, "Jobs with %d handlers", handlers), "jobs/s", ofSeconds(20));
        return List.of(
                comparison,
                Figure.ratio(
                        "Sent in batches, over the faster db-scheduler",
                        comparison.value(IN_BATCHES)
                                / Math.max(comparison.value(DEEP_PREFETCH), comparison.value(SHALLOW_PREFETCH)),
                        Target.atLeast(6)));
    }

    private static Bench.Contender<Throughput> drain(Bench bench, Library library, int jobs, int handlers) {
        // The peers end each job from its handler's thread, so no handler should have to wait for a connection.
        return warmUp -> drain(library.on(bench.newDatabase(handlers + 4)), warmUp ? jobs / 2 : jobs, handlers);
    }

    /** From the first job, since JobRunr waits before that, until the last job's end is committed. */
    private static Throughput drain(JobLibrary library, int jobs, int handlers) throws Exception {
        var tally = new Tally();
        Throughput result;
        try (library) {
            library.sendAll(IntStream.range(0, jobs).mapToObj(Job::numbered).toList());
            IntStream.range(0, jobs).forEach(number -> tally.sent(number));
            library.database().settle();
            var firstJob = new CompletableFuture<Boolean>();
            var clockRuns = new CompletableFuture<Boolean>();
            try (AutoCloseable unused = library.work(handlers, job -> {
                firstJob.complete(true);
                clockRuns.join();
                tally.done(job.number());
            })) {
                Tally.await("the first job", firstJob::isDone);
                var meter = new Meter(library.database());
                clockRuns.complete(true);
                tally.awaitDone(jobs);
                Tally.await("the last job's commit", library::isEmpty);
                result = meter.stop(jobs);
            }
        }
        tally.requireEachDoneOnce();
        return result;
    }
}
