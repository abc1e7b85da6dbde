package dev.trunkline.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.trunkline.support.DatabaseTest;
import dev.trunkline.support.Session;
import dev.trunkline.support.Together;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

public class QueueTest extends DatabaseTest {
    @Test
    public void creatingAgainChangesOnlyTheSettingsNamed() {
        create("{'lease': '2 minutes', 'max_attempts': 3}");
        create("{'max_attempts': 5}");

        assertThat(db.text("select lease, max_attempts, backoff_min, backoff_max from trunkline.queues"))
                .isEqualTo("00:02:00|5|00:00:01|01:00:00");
    }

    @Test
    public void aNameKeepsItsCaseAndStaysText() {
        String name = "Mail'; drop table \"x\" -- %s 🦊";
        db.run("select trunkline.create_queue(?)", name);
        db.run("select trunkline.create_queue(upper(?))", name);
        db.run("select trunkline.send(lower(?), '1')", name);

        assertThat(db.text("select queue, ready from trunkline.stats()")).isEqualTo(name + "|1");
    }

    @Test
    public void manyMayCreateOneQueueAtOnce() {
        Together.run(8, i -> db.session().run("select trunkline.create_queue('jobs', '{\"max_attempts\": 3}')"));

        assertThat(db.rows("select queue, max_attempts from trunkline.queues")).containsExactly("jobs|3");
    }

    @Test
    public void eachQueueHasItsOwnIdsAndMessages() {
        create("{}");
        db.run("select trunkline.create_queue('other')");
        send(3);

        assertThat(db.number("select trunkline.send('other', '\"x\"')")).isEqualTo(1);
        assertThat(db.rows("select body from trunkline.receive('other', 10)")).containsExactly("\"x\"");
    }

    @Test
    public void dropWaitsForOpenSendersAndLeavesNothingBehind() {
        create("{}");
        send(2);
        call("fail", receiveOne(), "'bad'", "permanent => true");
        Session sender = db.begin();
        sender.run("select trunkline.send('jobs', '1')");
        var drop = Together.start(
                1,
                i -> assertThat(db.session().is("select trunkline.drop_queue('JOBS')"))
                        .isTrue());
        awaitSomeoneBlocked();
        sender.run("commit");
        drop.join();

        assertThat(
                        db.text(
                                "select (select count(*) from trunkline._message), (select count(*) from trunkline._dead_letter)"))
                .isEqualTo("0|0");
        assertThat(db.is("select trunkline.drop_queue('jobs')")).isFalse();
    }

    @Test
    public void aCallThatRacesADropIsToldThatTheQueueDoesNotExist() {
        Session dropper = db.session();
        Session caller = db.session();
        for (String call : List.of(
                "send('jobs', '1')",
                "send_batch('jobs', '{1, 2}')",
                "send('jobs', '1', unique_key => 'a')",
                "once('jobs', 'a')",
                "redrive('jobs', '{1}')",
                "subscribe('jobs', 'a')")) {
            create("{}");
            send(1);
            dropper.run("begin; select trunkline.drop_queue('jobs')");
            var racing = Together.start(1, i -> caller.run("select trunkline." + call));
            awaitSomeoneBlocked();
            dropper.run("commit");

            assertThatThrownBy(racing::join).as(call).hasMessageContainingAll("42P01", "queue \"jobs\" does not exist");
        }
    }

    @Test
    public void soIsOneWhoseSnapshotStillShowsItEvenOnceItsSequenceIsGone() {
        create("{}");
        Session early = db.session();
        Session sender = db.session();
        List.of(early, sender)
                .forEach(session -> session.run("begin isolation level repeatable read; select from trunkline.queues"));
        db.run("select trunkline.drop_queue('jobs')");
        assertThatThrownBy(() -> early.run("select trunkline.send('jobs', '1')"))
                .hasMessageContaining("queue \"jobs\" does not exist");
        early.run("rollback");

        await().until(() ->
                !db.is("select trunkline.maintain()") && db.is("select to_regclass('trunkline._ids_1') is null"));

        assertThatThrownBy(() -> sender.run("select trunkline.send('jobs', '1')"))
                .hasMessageContaining("queue \"jobs\" does not exist");
    }

    @Test
    public void anOpenDropHoldsUpNoOtherQueueThatSharesItsWakeUps() {
        db.run(
                "select trunkline.create_queue('old'); select trunkline._watch('{old}', '{0}', true); set lock_timeout = '5 s'");
        db.begin().run("select trunkline.drop_queue('old')");

        create("{}");
        send(1);

        assertThat(db.rows("select queue from trunkline._watch('{old, jobs}', '{0, 0}', true)"))
                .containsExactly("old", "jobs");
    }

    @Test
    public void aPublicationThatRacesADropReachesTheOtherQueues() {
        create("{}");
        db.run(
                "select trunkline.create_queue('other'), trunkline.subscribe('other', '#'), trunkline.subscribe('jobs', '#')");
        Session dropper = db.begin();
        dropper.run("select trunkline.drop_queue('other')");
        var racing = Together.start(
                1,
                i -> assertThat(db.session().number("select trunkline.publish('news', '1')"))
                        .isOne());
        awaitSomeoneBlocked();
        dropper.run("commit");
        racing.join();

        assertThat(counts()).isEqualTo("1 ready");
    }

    @ParameterizedTest
    @ValueSource(strings = {"purge", "drop_queue"})
    public void whatAnOpenClaimSplitsOffAPackIsRemovedToo(String removal) {
        create("{}");
        send(2048);
        Session receiver = db.begin();
        receive(receiver, 100);
        var removing = Together.start(1, i -> db.session().run("select trunkline." + removal + "('jobs')"));
        awaitSomeoneBlocked();
        receiver.run("commit");
        removing.join();

        assertThat(db.number("select count(*) from trunkline._message")).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"repeatable read", "serializable"})
    public void sendsWorkAtAnyIsolationLevelButReceivingIsRefused(String level) {
        create("{}");
        db.run("set default_transaction_isolation = '" + level + "'");
        send(2);

        assertThatThrownBy(() -> receive(1)).hasMessageContaining("needs READ COMMITTED");
        assertThatThrownBy(() -> ack(new Held(1, 1, 1, ""))).hasMessageContaining("needs READ COMMITTED");
        assertThat(counts()).isEqualTo("2 ready");
    }
}
