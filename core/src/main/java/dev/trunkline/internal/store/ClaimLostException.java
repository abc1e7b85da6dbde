package dev.trunkline.internal.store;

import dev.trunkline.TrunklineException;

/** A claim was sent and its answer did not arrive, so it may have leased messages that nobody is working on. */
public final class ClaimLostException extends TrunklineException {
    private static final long serialVersionUID = 1;

    ClaimLostException(Throwable cause) {
        super("the answer to a claim was lost: " + cause.getMessage(), cause);
    }
}
