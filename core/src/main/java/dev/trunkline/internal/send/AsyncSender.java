package dev.trunkline.internal.send;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.trunkline.OutcomeUnknownException;
import dev.trunkline.TrunklineException;
import dev.trunkline.internal.db.Database;
import dev.trunkline.internal.db.Reachability;
import dev.trunkline.internal.db.SqlErrors;
import dev.trunkline.internal.observe.Observers;
import dev.trunkline.internal.runtime.Loop;
import dev.trunkline.internal.store.QueueStore;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The bounded buffer behind {@code sendAsync}. One thread stores whatever has gathered since its last commit, and leaves
 * what meets a lock to {@link BlockedSends}.
 */
public final class AsyncSender implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(AsyncSender.class);
    private static final Duration LOCK_WAIT = Duration.ofMillis(100);
    private static final Duration LOCK_WAIT_ONCE_BLOCKED = Duration.ofMillis(5);
    private static final Duration DRAIN_CHECK = Duration.ofMillis(50);
    private static final long QUIET_NANOS = SECONDS.toNanos(10);

    /** How much the buffer holds, and how long a caller waits for room. */
    public record Limits(long bytes, Duration maxWait) {}

    private final Limits limits;
    private final Reachability reachability;
    private final BatchWriter writer;
    private final BlockedSends blocked;
    private final Loop loop = new Loop("sender", "store the messages of sendAsync", this::step);
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition arrived = lock.newCondition();
    private final Condition left = lock.newCondition();
    private final ArrayDeque<PendingSend> waiting = new ArrayDeque<>();
    private final AtomicLong loggedAt = new AtomicLong(System.nanoTime() - QUIET_NANOS);

    /** Taken by the sender, and kept here until each has its answer. */
    private List<PendingSend> underWay = List.of();

    private long bytes;
    private long accepted;

    /** So many of the accepted have their answers, or are among the blocked. */
    private long passed;

    private boolean closed;
    private boolean abandoned;

    public AsyncSender(QueueStore store, Observers observers, LocalWorkers localWorkers, Limits limits) {
        this.limits = limits;
        reachability = store.database().reachability();
        writer = new BatchWriter(store.waitingForLocksAtMost(LOCK_WAIT), observers, localWorkers, this::logLoss);
        blocked = new BlockedSends(
                new BatchWriter(
                        store.waitingForLocksAtMost(LOCK_WAIT_ONCE_BLOCKED), observers, localWorkers, this::logLoss),
                freed -> change(() -> bytes -= freed));
    }

    /** Throws if the message is not accepted. */
    public void add(PendingSend message) throws InterruptedException {
        lock.lock();
        try {
            // An empty buffer takes a message of any size.
            for (long wait = limits.maxWait().toNanos();
                    !closed && bytes > 0 && bytes + message.bytes() > limits.bytes(); ) {
                if (wait <= 0 || isOwnThread()) {
                    throw new TrunklineException(
                            "the buffer of sendAsync is full, since the database is slow or out of reach. This message was not sent.",
                            null);
                }
                wait = left.awaitNanos(wait);
            }
            if (closed) {
                throw new IllegalStateException("this Trunkline is closed");
            }
            waiting.add(message);
            bytes += message.bytes();
            if (accepted++ == 0) {
                loop.start();
            }
            arrived.signal();
        } finally {
            lock.unlock();
        }
    }

    /** Waits until all that was accepted before has its answer. Returns false if the time ran out. */
    public boolean flush(Duration atMost) throws InterruptedException {
        return awaitAnswers(accepted(), atMost);
    }

    private long accepted() {
        lock.lock();
        try {
            return accepted;
        } finally {
            lock.unlock();
        }
    }

    private boolean awaitAnswers(long count, Duration atMost) throws InterruptedException {
        if (isOwnThread()) {
            throw new IllegalStateException(
                    "an action on a future of sendAsync cannot wait for sends. Use thenRunAsync or the like.");
        }
        lock.lock();
        try {
            for (long wait = atMost.toNanos(); !abandoned && (passed < count || blocked.hasAnyBefore(count)); ) {
                if (wait <= 0) {
                    return false;
                }
                wait = left.awaitNanos(wait);
            }
            return true;
        } finally {
            lock.unlock();
        }
    }

    private boolean isOwnThread() {
        return loop.isCurrentThread() || blocked.isCurrentThread();
    }

    /** Many callers never look at their futures. */
    public void logLoss(Throwable reason) {
        long last = loggedAt.get();
        if (System.nanoTime() - last >= QUIET_NANOS && loggedAt.compareAndSet(last, System.nanoTime())) {
            LOG.warn("A sendAsync failed. Others in the next 10 s show only in their futures: {}", reason.toString());
        }
    }

    /** Flushes through interrupts, but not for ever, and not once the pool is closed. */
    public void drain() {
        long count = accepted();
        long deadline = System.nanoTime() + Database.SOCKET_TIMEOUT.toNanos();
        boolean interrupted = false;
        while (deadline - System.nanoTime() > 0) {
            try {
                if (awaitAnswers(count, DRAIN_CHECK) || reachability.poolIsClosed()) {
                    break;
                }
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        change(() -> closed = true);
        drain();
        loop.close();
        blocked.close();
        List<PendingSend> unsent = new ArrayList<>();
        List<PendingSend> unsure = new ArrayList<>(blocked.all());
        change(() -> {
            unsent.addAll(waiting);
            unsure.addAll(underWay);
            waiting.clear();
            abandoned = true;
        });
        if (unsent.size() + unsure.size() > 0) {
            String cause = reachability.poolIsClosed()
                    ? "the connection pool was closed first. Close Trunkline before its pool"
                    : "the database is out of reach, or another transaction is in the way";
            LOG.error("Closing with {} messages of sendAsync not stored: {}", unsent.size() + unsure.size(), cause);
            var reason =
                    new TrunklineException("Trunkline was closed, and could not store the message: " + cause, null);
            writer.fail(unsent, reason);
            writer.fail(unsure, new OutcomeUnknownException("the message may or may not be stored", reason));
        }
    }

    private void step() throws InterruptedException {
        boolean again = !underWay.isEmpty();
        List<PendingSend> taken = again ? underWay : take();
        List<PendingSend> open = blocked.mayOvertake(
                again ? taken.stream().filter(message -> !message.isAnswered()).toList() : taken);
        try {
            if (!open.isEmpty()) {
                writer.store(open);
            }
        } catch (TrunklineException e) {
            if (!SqlErrors.metLock(e)) {
                throw e;
            }
        }
        change(() -> {
            for (PendingSend message : taken) {
                if (message.isAnswered()) {
                    bytes -= message.bytes();
                } else {
                    blocked.add(passed, message);
                }
                passed++;
            }
            underWay = List.of();
        });
    }

    private List<PendingSend> take() throws InterruptedException {
        lock.lockInterruptibly();
        try {
            while (waiting.isEmpty()) {
                arrived.await();
            }
            List<PendingSend> taken = new ArrayList<>();
            for (long size = 0; size < BatchWriter.MAX_COMMIT_BYTES && !waiting.isEmpty(); ) {
                PendingSend next = waiting.remove();
                taken.add(next);
                size += next.bytes();
            }
            underWay = taken;
            return taken;
        } finally {
            lock.unlock();
        }
    }

    private void change(Runnable change) {
        lock.lock();
        try {
            change.run();
            left.signalAll();
        } finally {
            lock.unlock();
        }
    }
}
