package dev.trunkline.internal.runtime;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.ThreadLocalRandom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Paces the retries of one background activity, and logs its faults once a minute at most. For one thread. */
public final class Outage {
    private static final Logger LOG = LoggerFactory.getLogger(Outage.class);
    private static final long QUIET_NANOS = SECONDS.toNanos(60);

    private final String activity;
    private int failures;
    private long loggedAt = System.nanoTime() - QUIET_NANOS;
    private boolean reported;

    public Outage(String activity) {
        this.activity = activity;
    }

    /** Notes a fault, and waits before the next try: up to 50 ms at first, and up to 1 s in the end. */
    public void pauseAfter(Throwable fault) throws InterruptedException {
        if (log(fault.toString())) {
            LOG.debug("The fault in full", fault);
        }
        long longest = Math.min(1000, 50L << failures);
        failures = Math.min(failures + 1, 5);
        Thread.sleep(ThreadLocalRandom.current().nextLong(longest / 2, longest));
    }

    /** For a caller that paces itself. Returns false if it is too soon for another line. */
    public boolean log(String fault) {
        if (System.nanoTime() - loggedAt < QUIET_NANOS) {
            return false;
        }
        LOG.warn("Trunkline cannot {}, and keeps trying: {}", activity, fault);
        loggedAt = System.nanoTime();
        reported = true;
        return true;
    }

    public boolean isOn() {
        return failures > 0;
    }

    public void end() {
        if (reported) {
            LOG.info("Trunkline can {} again", activity);
        }
        reported = false;
        failures = 0;
    }
}
