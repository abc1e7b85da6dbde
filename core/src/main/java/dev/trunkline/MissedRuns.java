package dev.trunkline;

/** What a schedule does about occurrences that passed while no {@link Trunkline} was open to send them. */
public enum MissedRuns {
    /** Sends one message for all of them. */
    ONCE,
    /** Sends nothing for an occurrence that is over a minute late. */
    SKIP,
    /** Sends one message for each, in order. */
    ALL
}
