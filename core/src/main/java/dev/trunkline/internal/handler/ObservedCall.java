package dev.trunkline.internal.handler;

import dev.trunkline.Delivery;
import dev.trunkline.internal.observe.Observer;
import dev.trunkline.internal.observe.Observers;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** One call of a handler, as the observers and the logging context see it. */
final class ObservedCall implements AutoCloseable {
    private static final String QUEUE = "trunkline.queue";
    private static final String ID = "trunkline.id";
    private static final String ATTEMPT = "trunkline.attempt";

    private final Observers observers;
    private final String queue;
    private final int messages;
    private final Observer.Span span;
    private final long startedAt;
    private @Nullable Throwable failure;

    ObservedCall(Observers observers, String queue, List<? extends Delivery<?>> deliveries) {
        this.observers = observers;
        this.queue = queue;
        messages = deliveries.size();
        MDC.put(QUEUE, queue);
        if (messages == 1) {
            MDC.put(ID, Long.toString(deliveries.get(0).id()));
            MDC.put(ATTEMPT, Integer.toString(deliveries.get(0).attempt()));
        }
        span = observers.handling(queue, deliveries);
        startedAt = System.nanoTime();
    }

    void failed(Throwable thrown) {
        failure = thrown;
    }

    @Override
    public void close() {
        observers.ran(queue, messages, System.nanoTime() - startedAt);
        span.end(failure);
        MDC.remove(QUEUE);
        MDC.remove(ID);
        MDC.remove(ATTEMPT);
    }
}
