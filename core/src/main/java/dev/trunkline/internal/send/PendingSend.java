package dev.trunkline.internal.send;

import dev.trunkline.Sent;
import dev.trunkline.internal.store.Envelope;
import dev.trunkline.internal.store.MessageBatch;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A checked message on its way to a shared commit. */
public record PendingSend(String queue, String body, Envelope envelope, CompletableFuture<Sent> stored) {
    public PendingSend(String queue, String body, Envelope envelope) {
        this(queue, body, envelope, new CompletableFuture<>());
    }

    /** The messages have one queue and one timing. */
    static MessageBatch batchOf(List<PendingSend> alike) {
        var batch =
                new MessageBatch(alike.get(0).queue(), alike.get(0).envelope().timing());
        alike.forEach(message -> batch.add(message.body(), message.envelope()));
        return batch;
    }

    /** Roughly what it takes of the heap. */
    long bytes() {
        return 160L + body.length() + envelope.length();
    }
}
