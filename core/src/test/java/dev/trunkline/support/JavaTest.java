package dev.trunkline.support;

import dev.trunkline.MessageQueue;
import dev.trunkline.QueueSettings;
import dev.trunkline.Trunkline;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;

/** Adds a Trunkline on a pool of its own. */
public abstract class JavaTest extends DatabaseTest {
    protected Trunkline trunkline;

    @BeforeEach
    final void openTrunkline() {
        trunkline = db.open();
    }

    protected MessageQueue<Integer> jobs() {
        return jobs(settings -> {});
    }

    /** The queue "jobs", which retries at once unless the settings say otherwise. */
    protected MessageQueue<Integer> jobs(Consumer<QueueSettings> configure) {
        create("{}");
        return trunkline.queue(
                "jobs", Integer.class, settings -> configure.accept(settings.backoff(Duration.ZERO, Duration.ZERO)));
    }

    protected static List<Integer> numbers(int count) {
        return IntStream.rangeClosed(1, count).boxed().toList();
    }

    /** Blocks as a long job does, until the thread is interrupted. */
    public static void hang() throws InterruptedException {
        new CountDownLatch(1).await();
    }
}
