package dev.trunkline;

import dev.trunkline.internal.store.QueueStore;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** The dead letters of one queue. An empty list of ids means none, never all. */
public final class DeadLetters<T> {
    private final QueueStore store;
    private final String queue;
    private final Function<String, T> reader;

    DeadLetters(QueueStore store, String queue, Function<String, T> reader) {
        this.store = store;
        this.queue = queue;
        this.reader = reader;
    }

    /** A page of those that the filter chooses. */
    public List<DeadLetter<T>> list(Consumer<MessageFilter> filter) {
        return store.deadLetters(queue, MessageFilter.of(filter), row -> new DeadLetter<>(row, reader));
    }

    /**
     * Puts these back, with their ids and checkpoints and a full set of attempts, and returns how many. One whose unique
     * key a live message has stays where it is, and a warning is logged.
     */
    public long redrive(Collection<Long> ids) {
        return store.redrive(queue, ids);
    }

    /** As {@link #redrive}, for all. */
    public long redriveAll() {
        return store.redriveAll(queue);
    }

    /** Removes these for good, and returns how many. */
    public long discard(Collection<Long> ids) {
        return store.discard(queue, ids);
    }

    /** As {@link #discard}, for all. */
    public long discardAll() {
        return store.discardAll(queue);
    }
}
