package dev.trunkline.internal.observe;

import dev.trunkline.Delivery;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Hears what one {@code Trunkline} does. Register it with {@code Engines.of(trunkline).observers().add(observer)}.
 *
 * <p>Many threads call it at once, in the middle of their work, so it must not block. Outcomes are told after their
 * commit. Counts are above zero.
 */
public interface Observer {
    /** Something that has begun. It is ended once, on the same thread. */
    @FunctionalInterface
    interface Span {
        Span NONE = failure -> {};

        void end(@Nullable Throwable failure);
    }

    /**
     * A send to a queue or topic begins. What is put into {@code headers} travels with each message, unless the caller
     * gives a header of that name. The span of a {@code sendAsync} ends once the message is in the buffer.
     */
    default Span sending(String destination, int messages, Map<String, String> headers) {
        return Span.NONE;
    }

    /**
     * A send to this queue stored messages. Duplicates, a topic's copies and a schedule's messages do not count. A send
     * in the caller's transaction counts at once, though that may roll back.
     */
    default void sent(String queue, int messages) {}

    /** An attempt at one message began, which had been due for this long by the database's clock. */
    default void started(String queue, long waitedNanos) {}

    /** This thread is about to call a handler. The span covers the handler's transaction too. */
    default Span handling(String queue, List<? extends Delivery<?>> deliveries) {
        return Span.NONE;
    }

    /** One call of a handler took this long, however it ended. In the pull style: from the receive to the outcome. */
    default void ran(String queue, int messages, long nanos) {}

    default void acknowledged(String queue, int messages) {}

    /** Attempts failed, last ones included. A release is no failure. */
    default void failed(String queue, int messages) {}

    /** A call of this process made dead letters: of messages that failed, expired, or whose last lease ran out. */
    default void dead(String queue, int messages) {}

    /** Outcomes were refused, since their messages had a new holder, were cancelled or were gone. */
    default void leaseLost(String queue, int messages) {}

    /** The {@code Trunkline} is closing, and nothing more will be told. This call may block, and use the database. */
    default void closing() {}
}
