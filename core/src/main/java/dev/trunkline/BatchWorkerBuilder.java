package dev.trunkline;

import static java.util.Objects.requireNonNull;

import dev.trunkline.internal.handler.HandlerInvoker;
import dev.trunkline.internal.worker.QueueSource;
import dev.trunkline.internal.worker.WorkerPlan;
import java.util.List;

/** Sets up a worker whose handlers each take a batch. Its concurrency counts batches, and its timeout is for one call. */
public final class BatchWorkerBuilder<T> extends WorkerOptions<BatchWorkerBuilder<T>> {
    private final String queue;
    private final Class<T> bodyType;
    private final WorkerPlan.Batching batching;

    BatchWorkerBuilder(WorkerOptions<?> soFar, String queue, Class<T> bodyType, WorkerPlan.Batching batching) {
        super(soFar);
        this.queue = queue;
        this.bodyType = bodyType;
        this.batching = batching;
    }

    /** As {@link WorkerBuilder#start}. */
    public Worker start(BatchHandler<T> handler) {
        return start(HandlerInvoker.of(engine.context(), bodyType, requireNonNull(handler, "handler")));
    }

    /** As {@link WorkerBuilder#startInTransaction}. */
    public Worker startInTransaction(TransactionalBatchHandler<T> handler) {
        return start(HandlerInvoker.inTransaction(engine.context(), bodyType, requireNonNull(handler, "handler")));
    }

    @Override
    BatchWorkerBuilder<T> self() {
        return this;
    }

    private Worker start(HandlerInvoker<T> invoker) {
        return start(List.of(new QueueSource(queue, 0, invoker)), batching);
    }
}
