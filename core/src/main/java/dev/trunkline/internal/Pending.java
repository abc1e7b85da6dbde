package dev.trunkline.internal;

import dev.trunkline.Sent;
import java.util.concurrent.CompletableFuture;

/** A checked message on its way to a shared commit. */
public record Pending(String queue, String body, Envelope envelope, CompletableFuture<Sent> stored) {
    public Pending(String queue, String body, Envelope envelope) {
        this(queue, body, envelope, new CompletableFuture<>());
    }

    /** Roughly what it takes of the heap. */
    long bytes() {
        return 160L + body.length() + envelope.length();
    }
}
