package dev.trunkline.cli.work;

import dev.trunkline.MessageQueue;
import dev.trunkline.QueueStats;
import dev.trunkline.Trunkline;
import dev.trunkline.TrunklineException;
import dev.trunkline.Worker;
import dev.trunkline.internal.db.SqlErrors;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jline.utils.Signals;

/** A worker from its start until it is told to stop or, if that is asked for, its queue is empty. */
public final class Shift {
    private final MessageQueue<Body> queue;
    private final Attempts attempts;
    private final Consumer<String> talk;
    private long nextCountAt = System.nanoTime();
    private boolean explainedWait;
    private long deadLetters;

    public Shift(Trunkline trunkline, String queue, Program program, Consumer<String> talk) {
        this.queue = trunkline.queue(queue, Body.class);
        this.attempts = new Attempts(program);
        this.talk = talk;
    }

    /** Returns a summary. */
    public String work(int concurrency, Duration grace, boolean untilEmpty) throws InterruptedException {
        // A shutdown hook would not do: it hears only the first signal, and cannot exit with 0.
        Signals.register("INT", this::onCtrlC);
        // One event can bring these twice: timeout(1) signals its child and then the group, and so does a hang-up.
        List.of("TERM", "HUP").forEach(signal -> Signals.register(signal, this::drain));
        if (!untilEmpty) {
            talk.accept("Working on queue " + queue.name() + ". Ctrl-C stops.");
        }
        Worker worker =
                queue.worker().concurrency(concurrency).gracePeriod(grace).start(attempts);
        try {
            do {
                Thread.sleep(50);
            } while (!attempts.areOver() && !(untilEmpty && isEmpty()));
        } finally {
            worker.close();
        }
        return attempts.tally()
                + (deadLetters == 0 ? "" : " Dead letters: " + deadLetters + ". See `trunkline dead QUEUE`.");
    }

    private void onCtrlC() {
        if (!drain()) {
            attempts.abort();
        }
    }

    /** Returns false if it had begun before. */
    private boolean drain() {
        boolean first = attempts.beginNoMore();
        if (attempts.running() > 0 && first) {
            talk.accept("Stopping: waiting for " + attempts.running() + " running. Ctrl-C ends them now.");
        }
        return first;
    }

    /** Counting reads the whole queue. So it is done only while nothing runs, and for a tenth of the time at most. */
    private boolean isEmpty() {
        long began = System.nanoTime();
        if (attempts.running() > 0 || began - nextCountAt < 0) {
            return false;
        }
        try {
            QueueStats stats = queue.stats();
            nextCountAt = began + 10 * (System.nanoTime() - began);
            if (stats.ready() + stats.delayed() + stats.leased() + stats.waiting() > 0) {
                explainWait(stats);
                return false;
            }
            deadLetters = stats.dead();
            return true;
        } catch (TrunklineException e) {
            // An outage passes, and the worker reports it. A dropped queue or a missing right does not.
            if (SqlErrors.state(e).startsWith("42")) {
                throw e;
            }
            return false;
        }
    }

    private void explainWait(QueueStats stats) {
        if (!explainedWait && (stats.paused() || (stats.ready() == 0 && stats.delayed() > 0))) {
            explainedWait = true;
            talk.accept("Waiting for " + (stats.paused() ? "the queue to be resumed" : "retries and delayed messages")
                    + ". Ctrl-C stops.");
        }
    }
}
