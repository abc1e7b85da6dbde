package dev.trunkline.model;

/** One call, whose arguments the seed decides. Before it, the oldest open transaction may be ended. */
record Step(Action action, int seed, boolean leftOpen, Ending ending) {
    enum Action {
        SEND,
        RECEIVE,
        ACK,
        ACK_BATCH,
        FAIL,
        RELEASE,
        EXTEND,
        LAPSE_BATCH,
        RELEASE_BATCH,
        CHECKPOINT,
        CANCEL,
        RUN_NOW,
        REDRIVE,
        DISCARD,
        ARCHIVE,
        PAUSE,
        MAINTAIN,
        RAISE_FLOOR,
        PURGE,
        /** This and the next stand for time passing. */
        EXPIRE,
        END_DELAYS;

        boolean isCall() {
            return this != EXPIRE && this != END_DELAYS;
        }
    }

    enum Ending {
        NONE,
        COMMIT,
        ROLLBACK
    }
}
