package dev.trunkline;

import static java.time.Duration.ofMillis;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.trunkline.support.JavaTest;
import dev.trunkline.support.Session;
import dev.trunkline.support.Together;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class SendAsyncTest extends JavaTest {
    /** Keeps the sender's commit from happening until the session ends its transaction. */
    private Session blockSends() {
        Session blocker = db.begin();
        blocker.run("lock trunkline._message in share mode");
        return blocker;
    }

    private Session takeUniqueKey(String uniqueKey) {
        Session open = db.begin();
        open.run("select trunkline.send('jobs', '0', unique_key => ?)", uniqueKey);
        return open;
    }

    private long commits() {
        return db.number("select count(distinct xmin::text) from trunkline._message");
    }

    @Test
    void sendsShareACommitAndAFutureCompletesOnlyOnceItIsDurable() throws Exception {
        var jobs = jobs();
        var other = trunkline.queue("other", Integer.class);
        Session blocker = blockSends();
        CompletableFuture<Sent> first = jobs.sendAsync(0);
        awaitSomeoneBlocked();
        List<CompletableFuture<Sent>> rest = numbers(3000).stream()
                .map(n -> (n % 3 == 0 ? other : jobs)
                        .sendAsync(n, options -> options.priority(1 + n % 2).header("n", "" + n)))
                .toList();
        assertThat(first).isNotDone();
        assertThat(rest).noneMatch(Future::isDone);

        blocker.run("commit");
        trunkline.flush();
        assertThat(rest).allMatch(Future::isDone);
        // Two, unless some went round by the thread for blocked sends, which takes a queue at a time.
        assertThat(commits()).isLessThan(20);
        assertThat(db.numbers("select id from trunkline.messages where headers ->> 'n' = body::text order by body"))
                .isEqualTo(rest.stream().map(future -> future.join().id()).toList());
    }

    @Test
    void aSendThatWaitsForAUniqueKeyHoldsUpOnlyThoseThatMustFollowIt() throws Exception {
        var jobs = jobs();
        var other = trunkline.queue("other", Integer.class);
        Session open = takeUniqueKey("taken");
        var blocked = jobs.sendAsync(1, options -> options.uniqueKey("taken").key("a"));
        var sameKey = jobs.sendAsync(2, options -> options.key("a"));
        CompletableFuture.allOf(
                        jobs.sendAsync(3, options -> options.uniqueKey("free").key("b")),
                        jobs.sendAsync(4),
                        other.sendAsync(5, options -> options.uniqueKey("taken").key("a")))
                .get(25, SECONDS);
        // Which does not take the message back.
        sameKey.cancel(false);
        var later = jobs.sendAsync(6, options -> options.key("a"));
        var twice = jobs.sendAsync(7, options -> options.uniqueKey("taken"));
        jobs.sendAsync(8).get(25, SECONDS);
        var flush = new FutureTask<>(() -> {
            trunkline.flush();
            return twice.isDone();
        });
        var flushing = new Thread(flush);
        flushing.start();
        await().until(() -> flushing.getState() == Thread.State.TIMED_WAITING || flush.isDone());

        assertThat(List.of(blocked, later, twice, flush)).noneMatch(Future::isDone);
        assertThat(db.rows("select body from trunkline.messages where queue = 'jobs' and key = 'a'"))
                .isEmpty();
        open.run("rollback");
        assertThat(flush.get()).isTrue();
        assertThat(db.rows("select body from trunkline.messages where queue = 'jobs' and key = 'a' order by id"))
                .containsExactly("1", "2", "6");
        assertThat(twice.join()).isEqualTo(new Sent(blocked.join().id(), true));
    }

    @Test
    void aQueueThatIsBeingDroppedHoldsUpNoOtherQueuesSends() throws Exception {
        var jobs = jobs();
        var other = trunkline.queue("other", Integer.class);
        Session open = db.begin();
        open.run("select trunkline.drop_queue('jobs')");
        var blocked = numbers(100).stream().map(jobs::sendAsync).toList();

        other.sendAsync(1).get(25, SECONDS);
        open.run("rollback");
        trunkline.flush();
        assertThat(blocked).allMatch(future -> !future.join().duplicate());
        assertThat(counts()).isEqualTo("100 ready");
    }

    @Test
    void threadsThatWaitForAUniqueKeyHoldUpNoSharedSend() {
        var jobs = jobs();
        Session open = takeUniqueKey("taken");
        var waiting = Together.start(5, i -> jobs.send(i, options -> options.uniqueKey("taken")));
        await().until(
                        () -> db.is(
                                "select count(*) = 5 from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'"));

        jobs.send(9);
        open.run("commit");
        waiting.join();
        assertThat(counts()).isEqualTo("2 ready");
    }

    @Test
    void aBadMessageFailsAlone() throws Exception {
        create("{}");
        var anything = trunkline.queue("jobs", Object.class);
        var dropped = trunkline.queue("dropped", Object.class);
        trunkline.dropQueue("dropped");
        Session blocker = blockSends();
        List<CompletableFuture<Sent>> futures = List.of(
                anything.sendAsync(1),
                anything.sendAsync("nul \0"),
                anything.sendAsync(2),
                anything.sendAsync(new tools.jackson.databind.util.RawValue("{not json}")),
                dropped.sendAsync(3),
                anything.sendAsync(4));
        blocker.run("commit");
        trunkline.flush();

        assertThat(futures)
                .extracting(CompletableFuture::isCompletedExceptionally)
                .containsExactly(false, true, false, true, true, false);
        assertThat(db.rows("select body from trunkline.messages order by id")).containsExactly("1", "2", "4");
    }

    @Test
    void aFullBufferFailsTheFutureAndLosesNothingThatItTook() throws Exception {
        jobs();
        var small = db.open(options -> options.sendBuffer(1700, ofMillis(50)));
        var jobs = small.queue("jobs", Integer.class);
        Session blocker = blockSends();
        List<CompletableFuture<Sent>> futures =
                numbers(12).stream().map(jobs::sendAsync).toList();

        assertThat(futures.subList(0, 10)).noneMatch(Future::isDone);
        assertThatThrownBy(futures.get(10)::join).hasMessageContaining("buffer of sendAsync is full");
        blocker.run("commit");
        small.flush();
        assertThat(counts()).isEqualTo("10 ready");
    }

    @Test
    void closeLosesNothingAndLaterSendsFail() {
        var jobs = jobs();
        Together.run(
                4, i -> numbers(5000).forEach(n -> assertThat(jobs.sendAsync(n)).isNotCompletedExceptionally()));
        trunkline.close();

        assertThat(counts()).isEqualTo("20000 ready");
        assertThatThrownBy(jobs.sendAsync(1)::join).hasMessageContaining("closed");
    }

    @Test
    void aSendWhoseConnectionBreaksBeforeTheCommitIsTriedAgain() {
        var jobs = jobs();
        Session blocker = blockSends();
        CompletableFuture<Sent> stored = jobs.sendAsync(1);
        awaitSomeoneBlocked();
        db.run(
                "select pg_terminate_backend(pid, 10000) from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'");
        blocker.run("commit");

        assertThat(db.numbers(
                        "select id from trunkline.messages where id = ?",
                        stored.join().id()))
                .hasSize(1);
        assertThat(counts()).isEqualTo("1 ready");
    }

    @Test
    void threadsThatSendAtOnceShareACommitAndEachLearnsItsOwnOutcome() {
        create("{}");
        var anything = trunkline.queue("jobs", Object.class);
        Session blocker = blockSends();
        Map<String, Long> ids = new ConcurrentHashMap<>();
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        var sends = Together.start(20, i -> {
            threads.add(Thread.currentThread());
            ids.put("" + i, anything.send(i).id());
        });
        await().until(
                        () -> threads.stream()
                                                .filter(thread -> thread.getState() == Thread.State.WAITING)
                                                .count()
                                        == 16
                                && db.is(
                                        "select count(*) = 4 from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'"));
        blocker.run("commit");
        sends.join();

        assertThat(commits()).isLessThan(10);
        ids.forEach((body, id) -> assertThat(db.text("select body from trunkline.messages where id = ?", id))
                .isEqualTo(body));
        Together.run(
                20,
                i -> numbers(20).forEach(n -> {
                    if (i == 0) {
                        assertThatIllegalArgumentException()
                                .isThrownBy(
                                        () -> anything.send(new tools.jackson.databind.util.RawValue("{not json}")));
                    } else {
                        anything.send(n);
                    }
                }));
        assertThat(counts()).isEqualTo("400 ready");
    }
}
