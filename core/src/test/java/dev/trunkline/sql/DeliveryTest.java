package dev.trunkline.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.trunkline.internal.db.Sql;
import dev.trunkline.support.DatabaseTest;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

public class DeliveryTest extends DatabaseTest {
    @BeforeEach
    public void createQueue() {
        create("{}");
    }

    @Test
    public void messagesComeInTheOrderSentAndOnlyOnce() {
        List<Long> sent = send(5);

        assertThat(sent).startsWith(1L).isSorted().doesNotHaveDuplicates();
        assertThat(receive(2))
                .extracting(Held::id, Held::body)
                .containsExactly(tuple(sent.get(0), "1"), tuple(sent.get(1), "2"));
        assertThat(ids(receive(10))).isEqualTo(sent.subList(2, 5));
        assertThat(receive(10)).isEmpty();
        assertThat(counts()).isEqualTo("5 leased");
    }

    @Test
    public void priorityOneGoesFirst() {
        List<Long> last = send(2, ", priority => 5");
        List<Long> middle = send(2);
        List<Long> first = send(2, ", priority => 1");

        assertThat(ids(receive(6)))
                .isEqualTo(Stream.of(first, middle, last).flatMap(List::stream).toList());
    }

    @Test
    public void aDelayedMessageWaitsUntilItIsDue() {
        send(2, ", delay => '1 hour'");
        send(2, ", run_at => now() + '1 day'");
        List<Long> soon = send(2, ", delay => '200 ms'");

        awaitCounts("2 ready, 4 delayed");
        assertThat(ids(receive(10))).isEqualTo(soon);
    }

    @Test
    public void aRunAtInThePastMeansNow() {
        send(1);
        ack(receiveOne());
        List<Long> late = send(2, ", run_at => '2001-01-01'");

        assertThat(ids(receive(10))).isEqualTo(late);
    }

    @Test
    public void eachMessageKeepsItsOwnHeaders() {
        send(3, ", headers => array['{\"a\": \"1\"}', null, '{\"a\": \"3\"}']::jsonb[]");

        assertThat(db.rows("select body, headers ->> 'a' from trunkline.receive('jobs', 3)"))
                .containsExactly("1|1", "2|null", "3|3");
    }

    @Test
    public void bodiesKeepTheirUnicodeAndEveryDigit() {
        String body = "{\"n\": 123456789012345678901234567890.000000000000000000001, \"text\": \"żółć 🦊 \\\"\\\\\"}";
        db.run("select trunkline.send_batch('jobs', array[?::jsonb, ?::jsonb])", body, body);

        assertThat(receive(2)).extracting(Held::body).containsExactly(body, body);
    }

    @Test
    public void aMessageWhoseLeaseRanOutComesBackAheadOfTheBacklog() {
        send(3, ", priority => 5");
        Held first = receiveOne();
        send(3, ", priority => 1");
        letLeaseRunOut(first);

        Held again = receiveOne();
        assertThat(again.id()).isEqualTo(first.id());
        assertThat(again.attempt()).isEqualTo(2);
        assertThat(db.text("select error from trunkline.messages where id = ?", first.id()))
                .startsWith("the lease ran out");
    }

    @Test
    public void staleHolderCanDoNothing() {
        send(2);
        Held stale = receive(2).get(0);
        letLeaseRunOut(stale);
        Held holder = receiveOne();

        assertThat(ack(stale)).isFalse();
        assertThat(call("fail", stale, "'late'")).isEqualTo("false");
        assertThat(call("release", stale)).isEqualTo("false");
        assertThat(call("extend", stale)).isEqualTo("lost");
        assertThat(call("checkpoint", stale, "'1'")).isEqualTo("false");
        assertThat(ack(holder)).isTrue();
        assertThat(counts()).isEqualTo("1 leased");
    }

    @Test
    public void aLateHolderMayStillAcknowledgeWhileNobodyElseHasTheMessage() {
        send(1);
        Held late = receiveOne();
        letLeaseRunOut(late);

        assertThat(ack(late)).isTrue();
    }

    @Test
    public void ackBatchReturnsOnlyWhatWasHeld() {
        send(4);
        List<Held> held = receive(4);
        var wrongToken = new Held(held.get(1).id(), held.get(1).token() + 1, 1, "");

        assertThat(ackAll(db, List.of(held.get(2), wrongToken, held.get(0), held.get(0))))
                .containsExactlyInAnyOrder(held.get(0).id(), held.get(2).id());
        assertThat(db.rows("select trunkline.ack_batch('jobs', null, null)")).isEmpty();
        assertThat(counts()).isEqualTo("2 leased");
    }

    @Test
    public void anAcknowledgementLeavesTheMessagesBetweenThoseThatItNames() {
        send(7);
        List<Held> held = receive(7);
        Held wrongToken = new Held(held.get(1).id(), held.get(1).token() + 1, 1, "");
        Held noSuchId = new Held(Long.MIN_VALUE, held.get(0).token(), 1, "");
        List<Held> named = List.of(held.get(5), held.get(0), held.get(2), held.get(4));

        assertThat(ackAll(
                        db,
                        Stream.concat(named.stream(), Stream.of(wrongToken, noSuchId, held.get(2)))
                                .toList()))
                .containsExactlyInAnyOrderElementsOf(ids(named));
        assertThat(counts()).isEqualTo("3 leased");
    }

    @Test
    public void aCheckpointSurvivesAFailureAndALostLease() {
        send(2);
        Held first = receive(2).get(1);
        call("checkpoint", first, "'{\"page\": 7}'");
        call("fail", first, "'boom'", "'0'");
        letLeaseRunOut(receiveOne());

        assertThat(db.rows("select body, attempt, checkpoint from trunkline.receive('jobs', 5)"))
                .containsExactly("2|3|{\"page\": 7}");
    }

    @Test
    public void extendingNeverWaitsForALockedRow() {
        send(1);
        send(1);
        List<Held> held = receive(2);
        ackAll(db.begin(), held.subList(0, 1));

        assertThat(db.rows(
                        "select status from trunkline.extend_batch('jobs', ?, ?)", Sql.longs(ids(held)), tokens(held)))
                .containsExactly("locked", "held");
    }

    @Test
    public void cancelRemovesAMessageInAnyStateAndTellsItsHolder() {
        List<Long> sent = send(4);
        List<Held> held = receive(2);
        long delayed = send(2, ", delay => '1 hour'").get(1);

        for (long id : List.of(sent.get(0), sent.get(3), delayed)) {
            assertThat(db.is("select trunkline.cancel('jobs', ?)", id)).isTrue();
            assertThat(db.is("select trunkline.cancel('jobs', ?)", id)).isFalse();
        }
        assertThat(counts()).isEqualTo("1 ready, 1 delayed, 1 leased");
        assertThat(call("extend", held.get(0))).isEqualTo("cancelled");
        assertThat(call("checkpoint", held.get(0), "'1'")).isEqualTo("false");
        assertThat(ackAll(db, held)).containsExactly(sent.get(1));
    }

    @Test
    public void aCancelledMessageWhoseHolderDiedIsNotDeliveredAgain() {
        send(1);
        db.run("select trunkline.cancel('jobs', id) from trunkline.receive('jobs', 1, '100 ms')");

        await().untilAsserted(() -> {
            assertThat(receive(1)).isEmpty();
            assertThat(db.number("select count(*) from trunkline._message")).isZero();
        });
    }

    @Test
    public void aClaimIsBoundedInBytesButAlwaysTakesOne() {
        db.run("select trunkline.send_batch('jobs', array_fill(to_jsonb(repeat('x', 6000000)), '{3}'))");
        db.run("select trunkline.send('jobs', to_jsonb(repeat('x', 16777214)), '{\"a\": \"b\"}')");

        String claim = "select count(*) from trunkline.receive('jobs', 100)";
        assertThat(List.of(db.number(claim), db.number(claim), db.number(claim)))
                .containsExactly(2L, 1L, 1L);
    }

    @Test
    public void theViewsShowEachMessageWithItsStateAndHolder() {
        send(3);
        send(2, ", delay => '1 hour'");
        db.run("select trunkline.receive('jobs', 2, worker => 'ada')");

        assertThat(db.rows("select queue, state, attempt, body, holder from trunkline.messages order by id"))
                .containsExactly(
                        "jobs|leased|1|1|ada",
                        "jobs|leased|1|2|ada",
                        "jobs|ready|0|3|null",
                        "jobs|delayed|0|1|null",
                        "jobs|delayed|0|2|null");
        assertThat(db.is("select oldest_ready_age between '1 us' and '1 minute' from trunkline.stats()"))
                .isTrue();
    }

    @Test
    public void purgeRemovesLiveMessagesAndKeepsDeadLetters() {
        send(12_000);
        List<Held> held = receive(2);
        call("fail", held.get(0), "'bad'", "permanent => true");

        assertThat(db.number("select trunkline.purge('jobs')")).isEqualTo(11_999);
        assertThat(counts()).isEqualTo("1 dead");
        assertThat(ack(held.get(1))).isFalse();
    }

    @Test
    public void aLeaseWhoseHolderIsAliveIsSparedAlsoByAClaimThatFirstSetsOthersAside() {
        create("{'max_attempts': 2}");
        send(1);
        letLeaseRunOut(receiveOne());
        Held doomed = receiveOne();
        send(1);
        Held alive = db.list(
                        row -> new Held(row.getLong(1), row.getLong(2), 1, ""),
                        "select id, token from trunkline._claim_for_worker('jobs', 1, 'w', true, false, '0', 77)")
                .get(0);
        db.run("select trunkline._keep_alive('{77}', '1 hour')");
        letLeaseRunOut(doomed);
        letLeaseRunOut(alive);

        assertThat(receive(1)).isEmpty();
        assertThat(db.numbers("select id from trunkline.dead_letters")).containsExactly(doomed.id());
    }
}
