package dev.trunkline.internal.store;

/** What an attempt to extend a lease found. */
public enum LeaseStatus {
    HELD,
    LOST,
    CANCELLED,
    /** Another transaction has the row, and the lease is unchanged. */
    LOCKED
}
