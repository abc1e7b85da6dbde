package dev.trunkline;

import dev.trunkline.internal.check.Checks;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Thrown by a handler: fails the attempt, and retries after the given delay in place of the queue's backoff. */
public final class RetryException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Duration delay;

    /** The delay is from zero to 100 years. Its stack trace, with this message, becomes the attempt's error. */
    public RetryException(Duration delay, String message) {
        this(delay, message, null);
    }

    /** As {@link #RetryException(Duration, String)}, with a cause. */
    public RetryException(Duration delay, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.delay = Checks.notNegative("delay", delay);
    }

    /** How long until the next attempt. After the last one the message is dead all the same. */
    public Duration delay() {
        return delay;
    }
}
