package dev.trunkline;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.trunkline.internal.Engines;
import dev.trunkline.internal.observe.Observer;
import dev.trunkline.support.DatabaseTest;
import dev.trunkline.support.Interference;
import dev.trunkline.support.Session;
import dev.trunkline.support.StoppedWatcher;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A job whose sender and worker share a Trunkline. Here nothing else wakes the worker: no notification, and no poll. */
class LocalJobTest extends DatabaseTest {
    private final StoppedWatcher watcher = new StoppedWatcher();
    private final List<Delivery<Integer>> started = new CopyOnWriteArrayList<>();
    private final Semaphore mayFinish = new Semaphore(0);
    private volatile Interference onHandOver = sql -> {};
    private Trunkline trunkline;
    private MessageQueue<Integer> jobs;

    @BeforeEach
    void open() {
        create("{}");
        open(db.pool(config -> {}));
    }

    private void open(DataSource pool) {
        Interference handOvers = sql -> {
            if (sql.contains("_hand_over")) {
                onHandOver.after(sql);
            }
        };
        trunkline = db.closeAtEnd(Trunkline.open(watcher.on(handOvers.on(pool)), options -> options.listen(false)));
        jobs = trunkline.queue("jobs", Integer.class);
    }

    @AfterEach
    void letAllFinish() {
        watcher.close();
        mayFinish.release(1000);
    }

    private void hold(Delivery<Integer> delivery) throws InterruptedException {
        started.add(delivery);
        mayFinish.acquire();
    }

    private Worker idleWorker(int slots) {
        Worker worker = jobs.worker().concurrency(slots).gracePeriod(ZERO).start(this::hold);
        watcher.awaitIdleWorker();
        return worker;
    }

    private void awaitStarted(Integer... bodies) {
        await().untilAsserted(
                        () -> assertThat(started).extracting(Delivery::body).containsExactly(bodies));
    }

    private boolean wasHandedOver(Sent sent) {
        return db.is(
                "select claimed_at is not distinct from enqueued_at from trunkline._message where id = ?", sent.id());
    }

    @Test
    void anIdleWorkerGetsTheMessageInTheSendsOwnCommit() {
        List<String> heard = new CopyOnWriteArrayList<>();
        Engines.of(trunkline).observers().add(new Observer() {
            @Override
            public Span sending(String destination, int messages, Map<String, String> headers) {
                headers.put("trace", "t");
                return Span.NONE;
            }

            @Override
            public void sent(String queue, int messages) {
                heard.add("sent");
            }

            @Override
            public void started(String queue, long waitedNanos) {
                heard.add("started");
            }

            @Override
            public void acknowledged(String queue, int messages) {
                heard.add("acknowledged");
            }
        });
        idleWorker(1);

        Sent sent = jobs.send(7, options -> options.header("h", "x").priority(1));

        assertThat(wasHandedOver(sent)).isTrue();
        awaitStarted(7);
        Delivery<Integer> delivery = started.get(0);
        assertThat(delivery.id()).isEqualTo(sent.id());
        assertThat(delivery.attempt()).isOne();
        assertThat(delivery.headers()).isEqualTo(Map.of("trace", "t", "h", "x"));
        assertThat(db.text("select priority, enqueued_at = ? from trunkline.messages", delivery.enqueuedAt()))
                .isEqualTo("1|true");
        mayFinish.release();
        await().untilAsserted(() -> assertThat(heard).containsExactly("sent", "started", "acknowledged"));
        assertThat(counts()).isEmpty();
    }

    @Test
    void itsAcknowledgementComesWithNoClaim() {
        idleWorker(2);
        jobs.send(7);
        send(1);

        mayFinish.release();
        awaitCounts("1 ready");
        watcher.awaitIdleWorker();
        assertThat(started).hasSize(1);
    }

    @Test
    void itsFailureCostsOneAttemptAndIsRetried() {
        trunkline.queue("jobs", Integer.class, settings -> settings.backoff(ZERO, ZERO));
        jobs.worker().start(delivery -> {
            started.add(delivery);
            if (delivery.attempt() == 1) {
                throw new RetryException(ZERO, "not yet");
            }
        });
        watcher.awaitIdleWorker();

        jobs.send(7);

        awaitCounts("");
        assertThat(started).extracting(Delivery::attempt).containsExactly(1, 2);
    }

    @Test
    void aMessageThatWasDueFirstStartsFirst() {
        idleWorker(1);
        send(1);

        jobs.send(7);

        mayFinish.release(2);
        awaitStarted(1, 7);
    }

    @Test
    void aSlotIsTakenFromBeforeTheCallUntilTheHandlerReturns() {
        idleWorker(1);
        onHandOver = sql -> {
            onHandOver = later -> {};
            assertThat(wasHandedOver(jobs.send(2))).isFalse();
        };

        jobs.send(1);
        jobs.send(3);

        assertThat(counts()).isEqualTo("2 ready, 1 leased");
        mayFinish.release(3);
        awaitStarted(1, 2, 3);
    }

    @Test
    void delaysKeysAndUniqueKeysKeepTheirMeaning() {
        idleWorker(8);

        jobs.send(1, options -> options.delay(ofHours(1)));
        watcher.awaitIdleWorker();
        jobs.send(2, options -> options.runAt(Instant.now().plus(ofHours(1))));
        watcher.awaitIdleWorker();
        jobs.send(3, options -> options.key("k"));
        awaitStarted(3);
        watcher.awaitIdleWorker();
        jobs.send(4, options -> options.uniqueKey("u"));
        awaitStarted(3, 4);

        assertThat(db.rows("select state, key, unique_key from trunkline.messages order by id"))
                .containsExactly("delayed|null|null", "delayed|null|null", "leased|k|null", "leased|null|u");
    }

    @Test
    void inStrictOrderALaterQueueDoesNotOvertakeTheFirst() {
        var later = trunkline.queue("later", Integer.class);
        trunkline
                .worker()
                .concurrency(1)
                .from(jobs, this::hold)
                .from(later, this::hold)
                .start();
        watcher.awaitIdleWorker();
        send(1);

        later.send(7);

        mayFinish.release(2);
        awaitStarted(1, 7);
    }

    @Test
    void aBatchWorkerWaitsForItsBatch() {
        jobs.worker().batches(2, ofHours(1)).start(batch -> mayFinish.acquire());
        watcher.awaitIdleWorker();

        assertThat(wasHandedOver(jobs.send(7))).isFalse();
    }

    @Test
    void anExecutorIsNeverCalledOnTheSendersThread() {
        var handlersThread = new CompletableFuture<Thread>();
        jobs.worker().executor(Runnable::run).start(delivery -> handlersThread.complete(Thread.currentThread()));
        watcher.awaitIdleWorker();

        jobs.send(7);

        await().until(handlersThread::isDone);
        assertThat(handlersThread.join()).isNotSameAs(Thread.currentThread());
    }

    @Test
    void aHandlerInheritsNothingFromTheSendersThread() {
        var tenant = new InheritableThreadLocal<String>();
        List<String> seen = new CopyOnWriteArrayList<>();
        jobs.worker().concurrency(2).start(delivery -> seen.add(tenant.get()));
        tenant.set("the sender's");

        for (int job = 1; job <= 3; job++) {
            watcher.awaitIdleWorker();
            jobs.send(job);
            awaitCounts("");
        }

        assertThat(seen).containsExactly(null, null, null);
    }

    @Test
    void aLostAnswerCostsNoAttemptAndNoSlot() {
        idleWorker(1);
        onHandOver = sql -> {
            throw new SQLException("the connection broke", "08006");
        };
        trunkline.queue("jobs", Integer.class, settings -> settings.lease(ofHours(1)));

        assertThatThrownBy(() -> jobs.send(1)).isInstanceOf(OutcomeUnknownException.class);

        awaitCounts("1 ready");
        mayFinish.release(2);
        jobs.sendBatch(List.of(2));
        awaitStarted(1, 2);
        assertThat(started).extracting(Delivery::attempt).containsOnly(1);
    }

    @Test
    void anAnswerThatComesAfterTheWorkerHasClosedIsGivenBack() {
        Worker worker = idleWorker(1);
        onHandOver = sql -> worker.close();

        jobs.send(7);

        assertThat(db.text("select state, attempt from trunkline.messages")).isEqualTo("ready|0");
        assertThat(started).isEmpty();
    }

    @Test
    void aWorkerThatIsClosingGetsNoMore() throws InterruptedException {
        Worker worker = jobs.worker().concurrency(2).start(this::hold);
        watcher.awaitIdleWorker();
        jobs.send(1);
        var closer = new Thread(worker::close);
        closer.start();
        await().until(() -> closer.getState() == Thread.State.TIMED_WAITING);

        assertThat(wasHandedOver(jobs.send(2))).isFalse();

        mayFinish.release();
        closer.join();
        assertThat(counts()).isEqualTo("1 ready");
    }

    @Test
    void aSendThatMeetsALockWaitsWithoutTheSlot() {
        idleWorker(1);
        Session locker = db.begin();
        locker.run("lock trunkline._message");

        var sending = CompletableFuture.supplyAsync(() -> jobs.send(7), task -> new Thread(task).start());
        await().until(() -> db.is("""
                select count(*) > 0 from pg_stat_activity
                 where datname = current_database() and wait_event_type = 'Lock' and query like '%send%'"""));
        locker.run("commit");

        assertThat(wasHandedOver(sending.join())).isFalse();
        awaitStarted(7);
    }

    @Test
    void aRoleThatMayNotHandOverSendsInTheUsualWay() {
        String role = db.newRole("narrow");
        db.run("select trunkline.grant_access(?, 'send'), trunkline.grant_access(?, 'work')", role, role);
        db.run("revoke execute on function trunkline._hand_over from " + role);
        open(db.pool(config -> config.setJdbcUrl(db.url(role))));
        idleWorker(1);

        assertThat(wasHandedOver(jobs.send(7))).isFalse();
        awaitStarted(7);
    }

    @Test
    void aBatchAndAnAsynchronousSendWakeTheWorker() {
        idleWorker(3);

        jobs.sendBatch(List.of(1));
        awaitStarted(1);
        watcher.awaitIdleWorker();
        var unused = jobs.sendAsync(2);
        awaitStarted(1, 2);
    }
}
