package dev.trunkline.internal.worker;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.trunkline.Delivery;
import dev.trunkline.PermanentFailureException;
import dev.trunkline.internal.Checks;
import dev.trunkline.internal.Engine;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** The pull style: claims, and waits for messages if there are none. */
public final class Receiver<T> {
    private final Engine engine;
    private final String queue;
    private final Class<T> bodyType;

    public Receiver(Engine engine, String queue, Class<T> bodyType) {
        this.engine = engine;
        this.queue = queue;
        this.bodyType = bodyType;
    }

    /** Waits for one message, or if {@code fill} for {@code max} of them, and in the end takes what there is. */
    public List<Delivery<T>> receive(int max, Duration wait, boolean fill) throws InterruptedException {
        long deadline = System.nanoTime() + wait.toNanos();
        for (boolean first = true; ; first = false) {
            engine.requireOpen();
            boolean filling = fill && deadline - System.nanoTime() > 0;
            var request = new Claim.Request(
                    List.of(new Claim.Turn(queue, max)),
                    max,
                    Claim.Caution.NONE,
                    filling ? Checks.LONGEST : Duration.ZERO);
            Claim claim = engine.database()
                    .call(connection -> Claim.make(connection, engine.observers(), List.of(), request));
            List<Delivery<T>> deliveries = readable(claim.messages());
            if (!deliveries.isEmpty()) {
                return deliveries;
            } else if (claim.comeAgainIn() != null) {
                NANOSECONDS.sleep(Math.min(claim.comeAgainIn().toNanos(), deadline - System.nanoTime()));
            } else if (claim.messages().isEmpty() && !awaitWork(deadline, first) && !filling) {
                return deliveries;
            }
        }
    }

    private List<Delivery<T>> readable(List<Claimed> messages) {
        List<Delivery<T>> deliveries = new ArrayList<>(messages.size());
        long receivedAt = System.nanoTime();
        var unreadable = new Settlement(engine.database(), queue);
        for (Claimed message : messages) {
            try {
                deliveries.add(new Received<>(engine, message, bodyType, false, receivedAt));
            } catch (PermanentFailureException e) {
                unreadable.add(message, Outcome.of(e));
            }
        }
        unreadable.commit();
        return deliveries;
    }

    private boolean awaitWork(long deadline, boolean justBegun) throws InterruptedException {
        if (deadline - System.nanoTime() <= 0) {
            return false;
        }
        var woken = new CountDownLatch(1);
        Runnable wake = woken::countDown;
        Watcher watcher = engine.watcher();
        watcher.watch(queue, wake, justBegun);
        try {
            return woken.await(deadline - System.nanoTime(), NANOSECONDS);
        } finally {
            watcher.unwatch(queue, wake);
        }
    }
}
