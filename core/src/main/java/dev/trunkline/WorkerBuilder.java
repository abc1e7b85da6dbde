package dev.trunkline;

import static java.util.Objects.requireNonNull;

import dev.trunkline.internal.Checks;
import dev.trunkline.internal.Engine;
import dev.trunkline.internal.worker.Job;
import dev.trunkline.internal.worker.Source;
import dev.trunkline.internal.worker.WorkerPlan;
import java.time.Duration;
import java.util.List;

/** Sets up a worker for one queue. */
public final class WorkerBuilder<T> extends WorkerOptions<WorkerBuilder<T>> {
    private final MessageQueue<T> queue;

    WorkerBuilder(Engine engine, MessageQueue<T> queue) {
        super(engine);
        this.queue = queue;
    }

    /**
     * Starts the worker, and returns at once.
     *
     * @throws TrunklineException if the pool cannot spare the connections that workers need
     */
    public Worker start(Handler<T> handler) {
        return start(Job.ofSingles(engine, queue.bodyType(), handler));
    }

    /** As {@link #start}, for a handler that writes to this database. Each running one holds a connection. */
    public Worker startInTransaction(TransactionalHandler<T> handler) {
        requireNonNull(handler, "handler");
        return start(Job.inTransaction(
                engine,
                queue.bodyType(),
                (tx, batch) -> handler.handle(tx, batch.deliveries().get(0))));
    }

    /**
     * Gives each handler a batch: as soon as {@code size} messages are ready, or the oldest has been ready for {@code
     * maxWait}. Nothing is held while a batch fills. A batch also ends at about 16 MiB.
     */
    public BatchWorkerBuilder<T> batches(int size, Duration maxWait) {
        return new BatchWorkerBuilder<>(
                this,
                queue,
                new WorkerPlan.Batching(Checks.positive("size", size), Checks.notNegative("maxWait", maxWait)));
    }

    @Override
    WorkerBuilder<T> self() {
        return this;
    }

    private Worker start(Job<T> job) {
        return start(List.of(new Source(queue.name(), 0, job)), null);
    }
}
