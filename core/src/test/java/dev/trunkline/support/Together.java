package dev.trunkline.support;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;

/** Runs tasks on threads of their own, and passes their failures on. */
public final class Together {
    /** One of the tasks, told which it is. */
    public interface Task {
        void run(int index) throws Exception;
    }

    private Together() {}

    /** Starts all at the same moment. */
    public static CompletableFuture<Void> start(int count, Task task) {
        var ready = new CyclicBarrier(count);
        var all = new CompletableFuture<Void>();
        var left = new AtomicInteger(count);
        for (int i = 0; i < count; i++) {
            int index = i;
            var thread = new Thread(() -> {
                try {
                    ready.await();
                    task.run(index);
                    if (left.decrementAndGet() == 0) {
                        all.complete(null);
                    }
                } catch (Throwable failure) {
                    all.completeExceptionally(failure);
                }
            });
            thread.setDaemon(true);
            thread.start();
        }
        return all;
    }

    public static void run(int count, Task task) {
        start(count, task).join();
    }
}
