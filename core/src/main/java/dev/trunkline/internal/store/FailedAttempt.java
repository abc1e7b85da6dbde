package dev.trunkline.internal.store;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** An attempt to be recorded as failed. With no {@code retryIn}, the queue's backoff holds. */
public record FailedAttempt(
        LeasedMessage message, String error, @Nullable Duration retryIn, boolean permanent) {}
