package dev.trunkline;

/** Thrown by a handler when no retry can help: the message becomes a dead letter at once. */
public final class PermanentFailureException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public PermanentFailureException(String message) {
        super(message);
    }

    public PermanentFailureException(String message, Throwable cause) {
        super(message, cause);
    }
}
