package dev.trunkline.cli.work;

import dev.trunkline.Delivery;
import dev.trunkline.Handler;
import dev.trunkline.ReleaseException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The worker's handler, which knows what is running and how it has gone. */
final class Attempts implements Handler<Body> {
    private final Program program;
    private final Set<Thread> running = ConcurrentHashMap.newKeySet();
    private final AtomicLong succeeded = new AtomicLong();
    private final AtomicLong failed = new AtomicLong();
    private final AtomicLong cutShort = new AtomicLong();
    private volatile boolean stopped;

    Attempts(Program program) {
        this.program = program;
    }

    @Override
    public void handle(Delivery<Body> delivery) throws ProgramFailed {
        running.add(Thread.currentThread());
        try {
            if (areOver()) {
                throw new ReleaseException(Duration.ZERO);
            }
            program.run(delivery);
            succeeded.incrementAndGet();
        } catch (InterruptedException e) {
            cutShort.incrementAndGet();
            // If it was the worker that interrupted, and not abort(), its own outcome counts.
            throw new ReleaseException(Duration.ZERO);
        } catch (ProgramFailed e) {
            if (stopped && e.mayBeFromCtrlC()) {
                throw new ReleaseException(Duration.ZERO);
            }
            failed.incrementAndGet();
            throw e;
        } finally {
            running.remove(Thread.currentThread());
        }
    }

    int running() {
        return running.size();
    }

    /** Whether no more will begin. */
    boolean areOver() {
        return stopped || program.output().readerIsGone();
    }

    /** Returns false if it was told so before. */
    synchronized boolean beginNoMore() {
        boolean first = !stopped;
        stopped = true;
        return first;
    }

    /** Ends the running programs, and releases their messages. */
    void abort() {
        running.forEach(Thread::interrupt);
    }

    String tally() {
        return "Attempts: " + succeeded + " succeeded, " + failed + " failed"
                + (cutShort.get() == 0 ? "." : ", " + cutShort + " cut short.");
    }
}
