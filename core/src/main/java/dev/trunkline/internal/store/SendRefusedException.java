package dev.trunkline.internal.store;

/** The database will not take one of several messages, now or later. None of them is stored. */
public final class SendRefusedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final RuntimeException reason;

    SendRefusedException(RuntimeException reason) {
        super(reason);
        this.reason = reason;
    }

    public RuntimeException reason() {
        return reason;
    }
}
