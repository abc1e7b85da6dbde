package dev.trunkline;

import dev.trunkline.internal.check.Checks;
import java.time.Duration;

/** Thrown by a handler to say "not now": the message comes back after the delay, at no cost in attempts. */
public final class ReleaseException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Duration delay;

    /** The delay is from zero to 100 years. */
    public ReleaseException(Duration delay) {
        super("released for " + delay, null, false, false);
        this.delay = Checks.notNegative("delay", delay);
    }

    /** How long until the message is ready again. */
    public Duration delay() {
        return delay;
    }
}
