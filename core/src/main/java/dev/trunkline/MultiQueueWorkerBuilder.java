package dev.trunkline;

import dev.trunkline.internal.check.Checks;
import dev.trunkline.internal.engine.Engine;
import dev.trunkline.internal.handler.HandlerInvoker;
import dev.trunkline.internal.worker.QueueSource;
import java.util.ArrayList;
import java.util.List;

/** Sets up a worker that shares its slots between queues, in strict order or by weight. */
public final class MultiQueueWorkerBuilder extends WorkerOptions<MultiQueueWorkerBuilder> {
    private final List<QueueSource> sources = new ArrayList<>();

    MultiQueueWorkerBuilder(Engine engine) {
        super(engine);
    }

    /** Adds a queue in strict order: it is served only while those added before it have nothing ready. */
    public <T> MultiQueueWorkerBuilder from(MessageQueue<T> queue, Handler<T> handler) {
        return add(queue, 0, handler);
    }

    /**
     * Adds a queue with a weight. With weights 3 and 1, and both queues full, three of four messages come from the
     * first. Slots that one queue leaves go to the others.
     */
    public <T> MultiQueueWorkerBuilder from(MessageQueue<T> queue, int weight, Handler<T> handler) {
        return add(queue, Checks.positive("weight", weight), handler);
    }

    /** As {@link WorkerBuilder#start}. */
    public Worker start() {
        if (sources.isEmpty()) {
            throw new IllegalStateException("the worker has no queue. Add one with from(queue, handler).");
        }
        return start(sources, null);
    }

    @Override
    MultiQueueWorkerBuilder self() {
        return this;
    }

    private <T> MultiQueueWorkerBuilder add(MessageQueue<T> queue, int weight, Handler<T> handler) {
        if (!queue.belongsTo(engine)) {
            throw new IllegalArgumentException("queue " + queue.name() + " was opened by another Trunkline");
        }
        for (QueueSource source : sources) {
            if (source.queue().equals(queue.name())) {
                throw new IllegalArgumentException("queue " + queue.name() + " is added twice. Give it one handler.");
            }
            if ((source.weight() == 0) != (weight == 0)) {
                throw new IllegalArgumentException(
                        "some queues have a weight and some not. Give all a weight, or none.");
            }
        }
        sources.add(new QueueSource(
                queue.name(), weight, HandlerInvoker.ofSingles(engine.context(), queue.bodyType(), handler)));
        return this;
    }
}
