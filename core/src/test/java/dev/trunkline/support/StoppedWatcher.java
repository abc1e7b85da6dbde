package dev.trunkline.support;

import static org.awaitility.Awaitility.await;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;

/**
 * Stops a Trunkline's watcher at its first look. Without LISTEN, its one worker then hears of a message only from a
 * sender in the same Trunkline.
 */
public final class StoppedWatcher implements Interference, AutoCloseable {
    private final CountDownLatch closed = new CountDownLatch(1);
    private volatile boolean looked;
    private volatile Thread dispatcher;

    @Override
    public void after(String sql) throws InterruptedException {
        Thread thread = Thread.currentThread();
        if (thread.getName().startsWith("trunkline-worker-")) {
            dispatcher = thread;
        } else if (thread.getName().equals("trunkline-watcher")) {
            looked = true;
            closed.await();
        }
    }

    public void awaitIdleWorker() {
        await().until(() -> looked && LockSupport.getBlocker(dispatcher) instanceof Condition);
    }

    @Override
    public void close() {
        closed.countDown();
    }
}
