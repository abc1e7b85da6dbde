package dev.trunkline.bench.contenders;

import dev.trunkline.MessageQueue;
import dev.trunkline.Trunkline;
import dev.trunkline.bench.rig.Database;
import dev.trunkline.bench.rig.Job;
import java.sql.SQLException;
import java.util.List;

/** Trunkline with its default settings. */
public final class TrunklineJobs extends JobLibrary {
    private static final int BATCH = 1_000;

    private final Trunkline trunkline;
    private final MessageQueue<Job> queue;
    private final boolean inBatches;

    private TrunklineJobs(Database database, boolean inBatches) {
        super(database, "trunkline.messages");
        this.inBatches = inBatches;
        trunkline = Trunkline.open(database.pool());
        queue = trunkline.queue("jobs", Job.class);
    }

    /** Even {@link #sendAll} makes a call for each job, so that each has a row of its own. */
    public static TrunklineJobs singly(Database database) {
        return new TrunklineJobs(database, false);
    }

    public static TrunklineJobs inBatches(Database database) {
        return new TrunklineJobs(database, true);
    }

    @Override
    public void send(Job job) {
        queue.send(job);
    }

    @Override
    public void sendAll(List<Job> jobs) throws SQLException {
        for (int first = 0; first < jobs.size(); first += BATCH) {
            List<Job> some = jobs.subList(first, Math.min(first + BATCH, jobs.size()));
            if (inBatches) {
                queue.sendBatch(some);
            } else {
                database.execute(
                        "select count(trunkline.send(?, body)) from unnest(?::jsonb[]) body",
                        queue.name(),
                        some.stream().map(Job::json).toArray(String[]::new));
            }
        }
    }

    @Override
    public AutoCloseable work(int handlers, Handler handler) {
        return queue.worker().concurrency(handlers).start(delivery -> handler.handle(delivery.body()));
    }

    @Override
    public void close() throws SQLException {
        trunkline.close();
        super.close();
    }
}
