package dev.trunkline.internal.send;

import dev.trunkline.Sent;
import dev.trunkline.internal.observe.Observers;
import dev.trunkline.internal.store.MessageBatch;
import dev.trunkline.internal.store.QueueStore;
import java.sql.Connection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends on the caller's thread, with one call for each batch. */
public final class DirectSender {
    private final QueueStore store;
    private final Observers observers;

    public DirectSender(QueueStore store, Observers observers) {
        this.store = store;
        this.observers = observers;
    }

    /** In the caller's transaction, or with none in a commit of its own. */
    public List<Sent> send(@Nullable Connection tx, MessageBatch batch) {
        List<Sent> sent = tx == null ? store.send(batch) : store.send(tx, batch);
        observers.sent(batch.queue(), sent);
        return sent;
    }
}
