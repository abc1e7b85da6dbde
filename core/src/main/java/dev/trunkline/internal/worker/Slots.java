package dev.trunkline.internal.worker;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Where a worker's dispatcher meets its handlers: which slots are taken, and which runs have ended. */
final class Slots {
    private final int size;
    private final List<Run> ended = new ArrayList<>();
    private int taken;
    private boolean mayHaveWork = true;
    private boolean claiming = true;
    private long claimingStoppedAt;

    Slots(int size) {
        this.size = size;
    }

    /** Waits until there is something to settle or to claim. Returns false once there never will be. */
    synchronized boolean awaitTask(List<Run> unsettled, BooleanSupplier allSettled) throws InterruptedException {
        while (unsettled.isEmpty() && ended.isEmpty() && !(claiming && mayHaveWork && taken < size)) {
            if (!claiming && allSettled.getAsBoolean()) {
                return false;
            }
            wait();
        }
        return true;
    }

    /** Moves the runs that have ended to {@code unsettled}, and returns how many slots to claim for. */
    synchronized int beginClaim(List<Run> unsettled) {
        unsettled.addAll(ended);
        ended.clear();
        int free = claiming ? size - taken : 0;
        if (free > 0) {
            mayHaveWork = false;
        }
        return free;
    }

    /** Returns false if the worker began to shut down during the claim. */
    synchronized boolean take() {
        taken++;
        return claiming;
    }

    void free(Run run) {
        boolean handOver = run.handOver();
        synchronized (this) {
            taken--;
            mayHaveWork = true;
            if (handOver) {
                ended.add(run);
            }
            notifyAll();
        }
    }

    /** The run's outcome is written without waiting for its handler, which keeps the slot until it returns. */
    void giveUpOn(Run run) {
        if (run.handOver()) {
            synchronized (this) {
                ended.add(run);
                notifyAll();
            }
        }
    }

    synchronized void mayHaveWork() {
        mayHaveWork = true;
        notifyAll();
    }

    synchronized void stopClaiming() {
        if (claiming) {
            claiming = false;
            claimingStoppedAt = System.nanoTime();
            notifyAll();
        }
    }

    synchronized Duration sinceClaimingStopped() {
        return Duration.ofNanos(System.nanoTime() - claimingStoppedAt);
    }
}
