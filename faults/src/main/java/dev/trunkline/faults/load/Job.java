package dev.trunkline.faults.load;

/** A body. No two of a run have the same number. */
record Job(long number, Plan plan, int delayMillis) {
    /** How its handler is to behave. */
    enum Plan {
        QUICK,
        FAIL_ONCE,
        POISON,
        LONG,
        OVERSTAY
    }
}
