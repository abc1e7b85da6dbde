package dev.trunkline.bench.rig;

import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;

/** Follows each message by its id, so that a run that lost or doubled work fails. Safe to share between threads. */
public final class Tally {
    private final IdSet sent = new IdSet();
    private final IdSet done = new IdSet();
    private long doneCount;
    private long doubled;

    public synchronized void sent(long... ids) {
        mark(sent, ids);
    }

    /** Never throws for a double: a queue would take that for a failed job, and hide it by a retry. */
    public synchronized void done(long... ids) {
        doneCount += mark(done, ids);
    }

    public synchronized long doneCount() {
        return doneCount;
    }

    /** Waits until this many different messages are done. */
    public void awaitDone(long count) throws Exception {
        await(count + " messages to be done", () -> doneCount() >= count);
    }

    /** Throws unless every message that was sent was done once, and no other. */
    public synchronized void requireEachDoneOnce() {
        requireNoneDoubled();
        requireCount("messages lost", 0, sent.countNotIn(done));
        requireCount("messages done but never sent", 0, done.countNotIn(sent));
    }

    public synchronized void requireNoneDoubled() {
        requireCount("messages doubled", 0, doubled);
    }

    public static void requireCount(String what, long expected, long found) {
        if (found != expected) {
            throw new IllegalStateException(what + ": expected " + expected + ", found " + found);
        }
    }

    /** Looks every 2 ms, so that a wait costs the contenders little, and fails after {@link Bench#PATIENCE}. */
    public static void await(String what, Callable<Boolean> condition) throws Exception {
        long deadline = System.nanoTime() + Bench.PATIENCE.toNanos();
        while (!condition.call()) {
            if (System.nanoTime() - deadline > 0) {
                throw new TimeoutException("waited " + Bench.PATIENCE.toMinutes() + " minutes for " + what);
            }
            Thread.sleep(2);
        }
    }

    private int mark(IdSet marked, long[] ids) {
        int fresh = marked.addAll(ids);
        doubled += ids.length - fresh;
        return fresh;
    }
}
