package dev.trunkline.bench;

import dev.trunkline.MessageQueue;
import dev.trunkline.RetryException;
import dev.trunkline.Trunkline;
import dev.trunkline.bench.rig.ChildJvm;
import dev.trunkline.bench.rig.Database;
import dev.trunkline.bench.rig.Disk;
import dev.trunkline.bench.rig.Job;
import dev.trunkline.bench.rig.Meter;
import dev.trunkline.bench.rig.Tally;
import dev.trunkline.bench.rig.Throughput;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;

/**
 * Sends large jobs in batches, and then works them off. It runs on the libraries of other commits too, so it keeps to
 * the public API of version 1. Arguments: the jobs to measure, and those to warm up with, in whole thousands.
 */
final class RetryProgram {
    static final int BODY_BYTES = 2_000;
    private static final int BATCH = 1_000;
    private static final int HANDLERS = 8;
    private static final int FAILS_ONE_IN = 20;
    private static final Duration RETRY_DELAY = Duration.ofMillis(100);
    private static final int DISK_SAMPLES = 50;

    /** The tables' size once all is sent and at its peak, and what is live in them at the end. */
    record Result(Throughput throughput, long sentBytes, long peakBytes, long liveBytes) {}

    private final Tally tally = new Tally();
    private final LongAdder failures = new LongAdder();

    private RetryProgram() {}

    public static void main(String[] arguments) throws Exception {
        // Printing each failure's stack would be part of the time.
        System.setProperty("org.slf4j.simpleLogger.log.dev.trunkline", "error");
        int warmUpJobs = Integer.parseInt(arguments[1]);
        if (warmUpJobs > 0) {
            new RetryProgram().run(warmUpJobs);
        }
        ChildJvm.answer(new RetryProgram().run(Integer.parseInt(arguments[0])));
    }

    /** The text is random, so neither one body nor a batch of them compresses. */
    static Job job(int number) {
        var bytes = new byte[BODY_BYTES * 3 / 4];
        new SplittableRandom(number).nextBytes(bytes);
        int around = "{\"number\":,\"text\":\"\"}".length()
                + Integer.toString(number).length();
        return new Job(number, Base64.getUrlEncoder().encodeToString(bytes).substring(around));
    }

    private Result run(int jobs) throws Exception {
        Result result;
        try (Database database = Database.beside(ChildJvm.url(), HANDLERS + 4);
                Trunkline trunkline = Trunkline.open(database.pool())) {
            MessageQueue<Job> queue = trunkline.queue("jobs", Job.class);
            database.settle();
            var meter = new Meter(database);
            send(queue, jobs);
            long sentBytes = Disk.size(database);
            long peakBytes = sentBytes;
            startWorker(queue);
            for (int sample = 1; sample <= DISK_SAMPLES; sample++) {
                tally.awaitDone((long) jobs * sample / DISK_SAMPLES);
                peakBytes = Math.max(peakBytes, Disk.size(database));
            }
            Tally.await(
                    "the last job's commit",
                    () -> database.value(Boolean.class, "select not exists (select from trunkline.messages)"));
            result = new Result(
                    meter.stop(jobs), sentBytes, Math.max(peakBytes, Disk.size(database)), Disk.live(database));
        }
        tally.requireEachDoneOnce();
        Tally.requireCount("attempts that failed", jobs / FAILS_ONE_IN, failures.sum());
        return result;
    }

    private void send(MessageQueue<Job> queue, int jobs) {
        for (int first = 0; first < jobs; first += BATCH) {
            List<Job> batch = IntStream.range(first, first + BATCH)
                    .mapToObj(RetryProgram::job)
                    .toList();
            queue.sendBatch(batch);
            batch.forEach(job -> tally.sent(job.number()));
        }
    }

    private void startWorker(MessageQueue<Job> queue) {
        queue.worker().concurrency(HANDLERS).start(delivery -> {
            int number = delivery.body().number();
            if (number % FAILS_ONE_IN == 0 && delivery.attempt() == 1) {
                failures.increment();
                throw new RetryException(RETRY_DELAY, "the first attempt fails");
            }
            tally.done(number);
        });
    }
}
