package dev.trunkline;

import dev.trunkline.internal.store.QueueStore;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** The archived messages of one queue. See {@link QueueSettings#archiveFor} and {@link Delivery#archiveOnAck()}. */
public final class Archive<T> {

    private final QueueStore store;
    private final String queue;
    private final Function<String, T> reader;

    Archive(QueueStore store, String queue, Function<String, T> reader) {
        this.store = store;
        this.queue = queue;
        this.reader = reader;
    }

    /** A page of those that the filter chooses. */
    public List<ArchivedMessage<T>> list(Consumer<MessageFilter> filter) {
        return store.archived(queue, MessageFilter.of(filter), row -> new ArchivedMessage<>(row, reader));
    }

    /**
     * Sends copies of these as new messages, with their headers, key and priority, and returns how many. The archive keeps
     * them. An empty list means none.
     */
    public long replay(Collection<Long> ids) {
        return store.replay(queue, ids);
    }

    /** As {@link #replay(Collection)}, for those that finished from {@code since} until before {@code until}, in that order. */
    public long replay(Instant since, Instant until) {
        return store.replay(queue, since, until);
    }
}
