package dev.trunkline;

import static java.util.Objects.requireNonNull;

import dev.trunkline.internal.worker.Job;
import dev.trunkline.internal.worker.Source;
import dev.trunkline.internal.worker.WorkerPlan;
import java.util.List;

/** Sets up a worker whose handlers each take a batch. Its concurrency counts batches, and its timeout is for one call. */
public final class BatchWorkerBuilder<T> extends WorkerOptions<BatchWorkerBuilder<T>> {
    private final MessageQueue<T> queue;
    private final WorkerPlan.Batching batching;

    BatchWorkerBuilder(WorkerOptions<?> soFar, MessageQueue<T> queue, WorkerPlan.Batching batching) {
        super(soFar);
        this.queue = queue;
        this.batching = batching;
    }

    /** As {@link WorkerBuilder#start}. */
    public Worker start(BatchHandler<T> handler) {
        return start(Job.of(engine, queue.bodyType(), requireNonNull(handler, "handler")));
    }

    /** As {@link WorkerBuilder#startInTransaction}. */
    public Worker startInTransaction(TransactionalBatchHandler<T> handler) {
        return start(Job.inTransaction(engine, queue.bodyType(), requireNonNull(handler, "handler")));
    }

    @Override
    BatchWorkerBuilder<T> self() {
        return this;
    }

    private Worker start(Job<T> job) {
        return start(List.of(new Source(queue.name(), 0, job)), batching);
    }
}
