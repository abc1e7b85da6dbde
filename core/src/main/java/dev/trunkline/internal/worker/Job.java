package dev.trunkline.internal.worker;

/** Calls a user's handler for a run's messages, and tells the run how each ended. */
public interface Job {
    void perform(Run run);
}
