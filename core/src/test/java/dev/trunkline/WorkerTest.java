package dev.trunkline;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trunkline.support.JavaTest;
import dev.trunkline.support.Together;
import java.sql.Connection;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** How a worker claims, waits and stops. */
class WorkerTest extends JavaTest {
    private final List<Integer> handled = new CopyOnWriteArrayList<>();

    private void record(Delivery<Integer> delivery) {
        handled.add(delivery.body());
    }

    @Test
    void shortJobsNeverWaitBehindALongOne() {
        var jobs = jobs();
        jobs.sendBatch(numbers(20));
        jobs.worker().gracePeriod(Duration.ZERO).start(delivery -> hang());
        awaitCounts("19 ready, 1 leased");

        db.open().queue("jobs", Integer.class).worker().start(this::record);
        awaitCounts("1 leased");
        assertThat(handled).isEqualTo(numbers(20).subList(1, 20));
    }

    @Test
    void allTheJobsOfOneClaimRunAtOnce() {
        var together = new CountDownLatch(16);
        var jobs = jobs();
        jobs.sendBatch(numbers(16));

        jobs.worker().concurrency(16).start(delivery -> {
            together.countDown();
            together.await();
        });

        awaitCounts("");
    }

    @Test
    void aJobOfManyLeasesIsNeverHandedOutAgainThoughCpuAndPoolAreSaturated() throws Exception {
        var pool = db.pool(config -> config.setMaximumPoolSize(4));
        jobs(settings -> settings.lease(ofSeconds(2))).send(1);
        var saturated = new CountDownLatch(1);
        var done = new AtomicBoolean();
        db.closeAtEnd(Trunkline.open(pool))
                .queue("jobs", Integer.class)
                .worker()
                .start(delivery -> {
                    try (Connection third = pool.getConnection();
                            Connection fourth = pool.getConnection()) {
                        saturated.countDown();
                        Together.run(2 * Runtime.getRuntime().availableProcessors(), i -> {
                            while (!done.get()) {
                                Thread.onSpinWait();
                            }
                        });
                    }
                });
        saturated.await();

        try {
            assertThat(jobs().receive(1, ofSeconds(7))).isEmpty();
        } finally {
            done.set(true);
        }
        awaitCounts("");
    }

    @Test
    void anIdleWorkerIsWokenByASendAndWhenADelayEnds() {
        var jobs = jobs();
        db.open(options -> options.pollInterval(ofHours(1)))
                .queue("jobs", Integer.class)
                .worker()
                .start(this::record);
        // By now it next looks of its own accord in over 8 s.
        letPass(ofSeconds(3));
        long wakeUps = db.number("select trunkline._wake_ups_left(1)");

        jobs.send(1);
        jobs.send(2, options -> options.delay(ofMillis(500)));
        await().atMost(ofSeconds(6)).until(() -> handled.equals(List.of(1, 2)));
        assertThat(wakeUps).isGreaterThanOrEqualTo(3);
    }

    @Test
    void withoutListenItPolls() {
        var jobs = jobs();
        db.open(options -> options.listen(false).pollInterval(ofMillis(100)))
                .queue("jobs", Integer.class)
                .worker()
                .start(this::record);
        letPass(ofMillis(300));
        jobs.send(1);

        await().until(() -> handled.equals(List.of(1)));
        assertThat(
                        db.number(
                                "select count(*) from pg_stat_activity where datname = current_database() and query like 'listen%'"))
                .isZero();
    }

    @Test
    void aWorkerThatHasJustBeenBusyLooksAgainSoon() throws Exception {
        var jobs = jobs();
        var done = new Semaphore(0);
        db.open(options -> options.listen(false).pollInterval(ofHours(1)))
                .queue("jobs", Integer.class)
                .worker()
                .start(delivery -> done.release());

        for (int body : numbers(20)) {
            jobs.send(body);
            assertThat(done.tryAcquire(1, MINUTES)).isTrue();
            awaitCounts("");
        }
    }

    @Test
    void closeLetsRunningHandlersFinishAndClaimsNoMore() throws Exception {
        var jobs = jobs();
        jobs.sendBatch(numbers(3));
        var started = new CountDownLatch(1);
        var finish = new CountDownLatch(1);
        Worker worker = jobs.worker().start(delivery -> {
            started.countDown();
            finish.await();
        });
        started.await();
        var closing = new Thread(worker::close);
        closing.start();
        await().until(() -> closing.getState() == Thread.State.TIMED_WAITING);
        finish.countDown();
        closing.join();

        assertThat(counts()).isEqualTo("2 ready");
    }

    @Test
    void closingLeavesNoThreadAndNoConnectionInUse() {
        var pool = db.pool(config -> {});
        trunkline.close();
        try (var own = Trunkline.open(pool)) {
            var jobs = own.queue("jobs", Integer.class);
            jobs.sendBatch(numbers(10));
            jobs.worker().concurrency(3).start(this::record);
            awaitCounts("");
        }

        assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isZero();
        await().untilAsserted(() -> assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().startsWith("trunkline-")));
    }

    @Test
    void handlersRunOnTheUsersExecutorWhichStaysOpen() {
        ExecutorService executor = Executors.newCachedThreadPool(task -> new Thread(task, "mine"));
        var jobs = jobs();
        jobs.sendBatch(numbers(5));
        Set<String> threads = ConcurrentHashMap.newKeySet();
        try (Worker worker = jobs.worker()
                .executor(executor)
                .start(delivery -> threads.add(Thread.currentThread().getName()))) {
            awaitCounts("");
        }

        assertThat(threads).containsExactly("mine");
        assertThat(executor.isShutdown()).isFalse();
        executor.shutdown();
    }

    @Test
    void inStrictOrderTheFirstQueueIsEmptiedFirst() {
        var important = trunkline.queue("important", Integer.class);
        var jobs = jobs();
        jobs.sendBatch(List.of(3, 5));
        important.sendBatch(List.of(1, 2));
        trunkline
                .worker()
                .from(important, this::record)
                .from(jobs, delivery -> {
                    record(delivery);
                    if (delivery.body() == 3) {
                        important.send(4);
                    }
                })
                .start();

        await().until(() -> handled.size() == 5);
        assertThat(handled).isEqualTo(numbers(5));
    }

    @Test
    void weightsShareTheSlotsAndNoneIsWasted() {
        var heavy = trunkline.queue("heavy", Integer.class);
        var jobs = jobs();
        heavy.sendBatch(Collections.nCopies(1000, 1));
        jobs.sendBatch(Collections.nCopies(1000, 2));
        trunkline
                .worker()
                .concurrency(4)
                .from(heavy, 3, this::record)
                .from(jobs, 1, this::record)
                .start();

        await().until(() -> handled.size() == 2000);
        // 750 is expected, and 100 is seven standard deviations.
        assertThat(Collections.frequency(handled.subList(0, 1000), 1)).isBetween(650, 850);
    }

    @Test
    void aWorkerGoesOnWhenItsQueueIsDroppedAndCreatedAgain() {
        jobs().worker().start(this::record);
        jobs().send(1);
        awaitCounts("");
        trunkline.dropQueue("jobs");
        jobs().send(2);

        await().until(() -> handled.equals(List.of(1, 2)));
    }
}
