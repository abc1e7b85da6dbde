package dev.trunkline;

import dev.trunkline.internal.Engine;
import dev.trunkline.internal.worker.SingleJob;
import dev.trunkline.internal.worker.Source;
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
        return start(List.of(new Source(queue.name(), 0, new SingleJob<>(engine, queue.bodyType(), handler))));
    }

    @Override
    WorkerBuilder<T> self() {
        return this;
    }
}
