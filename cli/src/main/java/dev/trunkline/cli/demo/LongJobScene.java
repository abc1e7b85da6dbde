package dev.trunkline.cli.demo;

import dev.trunkline.Delivery;
import dev.trunkline.MessageQueue;
import dev.trunkline.Worker;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** A worker claims only what it can start, so nothing waits behind a long job. */
final class LongJobScene implements Scene {
    private static final int SHORT_JOBS = 1000;
    private static final int LONG_STEPS = 60;
    private static final int SLOTS = 8;

    record Job(int steps, int millisPerStep) {}

    private final AtomicInteger longStepsDone = new AtomicInteger();

    @Override
    public String title() {
        return "Short jobs flow past a long one";
    }

    @Override
    public void play(Stage stage) throws Exception {
        Narrator narrator = stage.narrator;
        MessageQueue<Job> jobs = stage.trunkline.queue("jobs", Job.class);
        jobs.send(new Job(LONG_STEPS, 100));
        jobs.sendBatch(Collections.nCopies(SHORT_JOBS, new Job(1, 20)));
        narrator.say("Sent one long job, and " + SHORT_JOBS + " short ones behind it.");
        narrator.say("One worker with " + SLOTS + " slots takes them, in that order.");

        Worker worker = jobs.worker().concurrency(SLOTS).start(delivery -> work(stage, delivery));
        stage.drain(jobs, worker, () -> {
            long done = stage.times("short job");
            return "long " + narrator.bar(longStepsDone.get(), LONG_STEPS) + "   short "
                    + narrator.bar(done, SHORT_JOBS) + " " + done + "/" + SHORT_JOBS;
        });
    }

    private void work(Stage stage, Delivery<Job> delivery) throws Exception {
        Job job = delivery.body();
        if (job.steps() == 1) {
            Thread.sleep(job.millisPerStep());
            stage.record("short job", delivery.id());
            return;
        }
        while (longStepsDone.getAndIncrement() < job.steps()) {
            Thread.sleep(job.millisPerStep());
        }
        stage.record("long job", delivery.id());
        stage.narrator.good("The long job is done. " + stage.times("short job") + " short ones passed it on the way.");
    }

    @Override
    public List<Count> counts(Stage stage) throws SQLException {
        return List.of(
                new Count("long jobs done", 1, stage.times("long job")),
                new Count("short jobs done", SHORT_JOBS, stage.items("short job")),
                new Count("short jobs done twice", 0, stage.times("short job") - stage.items("short job")));
    }
}
