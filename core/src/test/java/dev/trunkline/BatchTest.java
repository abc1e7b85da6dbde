package dev.trunkline;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trunkline.support.JavaTest;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class BatchTest extends JavaTest {
    private final List<List<Integer>> batches = new CopyOnWriteArrayList<>();

    @Test
    void aBatchIsClaimedWhenItIsFullAndNothingIsHeldBefore() {
        var jobs = jobs();
        jobs.worker().batches(20, ofHours(1)).start(batch -> batches.add(batch.bodies()));
        jobs.sendBatch(numbers(19));
        letPass(ofMillis(300));
        assertThat(counts()).isEqualTo("19 ready");

        jobs.sendBatch(numbers(45).subList(19, 45));
        awaitCounts("5 ready");
        assertThat(batches).containsExactly(numbers(20), numbers(40).subList(20, 40));
    }

    @Test
    void orWhenItsOldestHasWaitedLongEnough() {
        var jobs = jobs();
        List<Duration> waits = new CopyOnWriteArrayList<>();
        jobs.worker()
                .batches(100, ofMillis(700))
                .start(batch -> batch.deliveries().forEach(one -> waits.add(one.waited())));
        jobs.sendBatch(numbers(3));

        awaitCounts("");
        assertThat(waits).hasSize(3).allMatch(wait -> wait.toMillis() >= 700);
    }

    @Test
    void thePullStyleCanWaitForAFullBatchToo() throws Exception {
        var jobs = jobs();
        jobs.sendBatch(numbers(2));
        jobs.sendBatch(List.of(3, 4, 5), options -> options.delay(ofMillis(300)));

        assertThat(jobs.receiveBatch(4, ofMinutes(1)))
                .extracting(Delivery::body)
                .isEqualTo(numbers(4));
        assertThat(jobs.receiveBatch(4, ofMillis(100)))
                .extracting(Delivery::body)
                .containsExactly(5);
        assertThat(jobs.receiveBatch(4, ofMillis(100))).isEmpty();
    }

    @Test
    void heartbeatsCoverTheWholeBatch() throws Exception {
        var jobs = jobs(settings -> settings.lease(ofSeconds(2)));
        jobs.sendBatch(numbers(1500));
        jobs.worker().gracePeriod(Duration.ZERO).batches(1500, Duration.ZERO).start(batch -> hang());
        awaitCounts("1500 leased");

        assertThat(jobs.receive(1, ofSeconds(4))).isEmpty();
        assertThat(db.number("select count(*) from trunkline._message")).isEqualTo(2);
    }

    @Test
    void aHandlerCanFailSomeAndAcceptTheRest() {
        var jobs = jobs();
        jobs.sendBatch(numbers(10));
        jobs.worker().batches(10, Duration.ZERO).start(batch -> {
            batch.fail(batch.deliveries().get(1), new PermanentFailureException("bad"));
            batch.fail(batch.deliveries().get(4), new RetryException(ofHours(1), "later"));
            batch.fail(batch.deliveries().get(5), new ReleaseException(ofHours(1)));
        });

        awaitCounts("2 delayed, 1 dead");
        assertThat(db.rows("select body, attempt from trunkline.messages order by id"))
                .containsExactly("5|1", "6|0");
    }

    @Test
    void poisonousAndUnreadableMessagesEndAloneAndNoOtherIsCharged() {
        var jobs = jobs(settings -> settings.maxAttempts(2));
        db.run(
                "select trunkline.send_batch('jobs', array(select case when n = 7 then '{}' else to_jsonb(n) end from generate_series(1, 500) n))");
        Set<Integer> attempts = ConcurrentHashMap.newKeySet();
        jobs.worker().batches(500, Duration.ZERO).start(batch -> {
            assertThat(batch.bodies()).doesNotContain(100, 400);
            batches.add(batch.bodies());
            batch.deliveries().forEach(one -> attempts.add(one.attempt()));
        });

        awaitCounts("3 dead");
        assertThat(db.rows("select body from trunkline.dead_letters order by id"))
                .containsExactly("{}", "100", "400");
        assertThat(batches.stream().flatMap(List::stream)).hasSize(497).doesNotHaveDuplicates();
        assertThat(attempts).containsExactly(1);
    }

    @Test
    void anOutageChargesOnlyAFewSinglesAndTheWorkerBacksOff() {
        var jobs = jobs(settings -> settings.maxAttempts(1));
        jobs.sendBatch(numbers(1000));
        var calls = new AtomicInteger();
        List<Duration> waits = new CopyOnWriteArrayList<>();
        jobs.worker().batches(1000, Duration.ZERO).start(batch -> {
            waits.add(batch.deliveries().get(0).waited());
            // Two rounds of the whole, its halves and three singles.
            if (calls.incrementAndGet() <= 12) {
                throw new IOException("down");
            }
        });

        awaitCounts("6 dead");
        assertThat(calls).hasValue(13);
        assertThat(waits.get(12)).isGreaterThan(ofMillis(100));
    }

    @Test
    void aMessageThatHangsItsBatchEndsAlone() {
        var jobs = jobs(settings -> settings.maxAttempts(3));
        jobs.sendBatch(numbers(40));
        jobs.worker().timeout(ofSeconds(1)).batches(40, Duration.ZERO).start(batch -> {
            if (batch.bodies().contains(13)) {
                hang();
            }
        });

        awaitCounts("1 dead");
        assertThat(db.text("select body, attempt, error from trunkline.dead_letters"))
                .startsWith("13|3|")
                .contains("JavaTest.hang");
    }

    @Test
    void anIdempotencyKeyIsTheSameOnEveryAttemptAndAfterARedrive() throws Exception {
        var jobs = jobs(settings -> settings.maxAttempts(2));
        jobs.sendBatch(numbers(2));
        Set<String> seen = new HashSet<>();
        for (int round = 0; round < 3; round++) {
            jobs.deadLetters().redriveAll();
            for (Delivery<Integer> delivery : jobs.receive(2, ofSeconds(10))) {
                seen.add(delivery.idempotencyKey());
                jobs.fail(delivery, new IOException("again"));
            }
        }
        assertThat(seen).hasSize(2);

        trunkline.dropQueue("jobs");
        jobs().send(1);
        assertThat(jobs.receive(1, Duration.ZERO).get(0).idempotencyKey()).isNotIn(seen);
    }
}
