package dev.trunkline;

import dev.trunkline.internal.Checks;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Thrown by a handler: fails the attempt, and retries after the given delay in place of the queue's backoff. */
public final class RetryException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Duration delay;

    public RetryException(Duration delay, String message) {
        this(delay, message, null);
    }

    public RetryException(Duration delay, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.delay = Checks.notNegative("delay", delay);
    }

    public Duration delay() {
        return delay;
    }
}
