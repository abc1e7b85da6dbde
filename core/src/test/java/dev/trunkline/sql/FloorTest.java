package dev.trunkline.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trunkline.support.DatabaseTest;
import dev.trunkline.support.Session;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

public class FloorTest extends DatabaseTest {
    @BeforeEach
    public void createQueue() {
        create("{}");
    }

    private void workUntilTheFloorRises() {
        String now = db.text("select clock_timestamp()");
        await().until(() -> {
            send(20);
            ackAll(db, receive(100));
            return db.is("select count(*) > 0 from trunkline._floor where raised_at > ?", now);
        });
    }

    private void workUntilTheFloorPasses(int writers) {
        await().until(() -> {
            workUntilTheFloorRises();
            return db.is("select count(*) > 0 from trunkline._floor where cardinality(passed) = ?", writers);
        });
        workUntilTheFloorRises();
    }

    private void sweepUntilDelivered(String body) {
        assertThat(receive(10)).isEmpty();
        await().untilAsserted(() -> {
            db.run("select trunkline.maintain()");
            assertThat(receive(10)).extracting(Held::body).containsExactly(body);
        });
    }

    @Test
    public void aTrickleOfMessagesRaisesTheFloorNowAndThen() {
        countNoScanAsSlow();
        stretchToAnHour("trunkline._claim_messages", "'1 s'");
        for (int message = 0; message < 34; message++) {
            db.run("update trunkline._floor set raised_at = raised_at - interval '1 second'");
            send(1);
            ackAll(db, receive(1));
        }

        assertThat(db.number("select max(generation) from trunkline._floor")).isEqualTo(2);
    }

    @Test
    public void aSendThatCommitsLateIsSeenAtOnce() {
        Session late = db.begin();
        late.run("select trunkline.send('jobs', '\"late\"')");
        workUntilTheFloorPasses(1);
        late.run("commit");

        assertThat(receiveOne().body()).isEqualTo("\"late\"");
    }

    @Test
    public void soIsOneAfterASavepointWasRolledBack() {
        Session late = db.begin();
        late.run("savepoint a; select trunkline.send('jobs', '1'); rollback to a; select trunkline.send('jobs', '2')");
        workUntilTheFloorPasses(1);
        late.run("commit");

        assertThat(receiveOne().body()).isEqualTo("2");
    }

    @Test
    public void soIsAPreparedTransactionsSend() {
        Session late = db.begin();
        late.run("set local trunkline.notify = off; select trunkline.send('jobs', '7'); prepare transaction 'late'");
        workUntilTheFloorPasses(1);
        late.run("commit prepared 'late'");

        assertThat(receiveOne().body()).isEqualTo("7");
    }

    @Test
    public void soIsOneToTheLastOfManyQueuesWhichTakesFewLocks() {
        db.run("select trunkline.create_queue('q' || n) from generate_series(1, 100) n");
        Session late = db.begin();
        late.run("select trunkline.send('q' || n, '1') from generate_series(1, 100) n");
        late.run("select trunkline.send('jobs', '\"late\"')");
        workUntilTheFloorPasses(1);

        assertThat(late.number("select count(*) from pg_locks where locktype = 'advisory' and pid = pg_backend_pid()"))
                .isLessThan(25);
        late.run("commit");
        assertThat(receiveOne().body()).isEqualTo("\"late\"");
    }

    @Test
    public void soIsOneThatIsTooYoungToBePassed() {
        Session late = db.begin();
        late.run("select trunkline.send('jobs', '\"late\"')");
        db.run("select trunkline._raise_floor(1, false)");
        late.run("commit");

        assertThat(receiveOne().body()).isEqualTo("\"late\"");
    }

    @Test
    public void soIsEachOfTwoThatWerePassedThoughTheFloorRisesBeforeAnyClaim() {
        Session older = db.begin();
        older.run("select trunkline.send('jobs', '1')");
        workUntilTheFloorPasses(1);
        Session younger = db.begin();
        younger.run("savepoint a; select trunkline.send('jobs', '2'); release a");
        workUntilTheFloorPasses(2);

        younger.run("commit");
        db.run("select trunkline._raise_floor(1, false)");
        assertThat(receive(10)).extracting(Held::body).containsExactly("2");
        workUntilTheFloorPasses(1);
        older.run("commit");
        assertThat(receive(10)).extracting(Held::body).containsExactly("1");
    }

    @Test
    public void aSenderThatWasPassedReceivesItsOwnMessage() {
        Session late = db.begin();
        late.run("select trunkline.send('jobs', '7')");
        workUntilTheFloorPasses(1);

        assertThat(receive(late, 10)).extracting(Held::body).containsExactly("7");
    }

    @Test
    public void aClaimThatRollsBackLosesNothing() {
        long id = send(1).get(0);
        Session claimer = db.begin();
        // Keeps the claimer from raising the floor itself, after which nobody else could until it ends.
        db.run("select pg_advisory_lock(1414660095, 1)");
        receive(claimer, 1);
        db.run("select pg_advisory_unlock_all()");
        workUntilTheFloorRises();
        claimer.run("rollback");

        assertThat(receiveOne().id()).isEqualTo(id);
    }

    @Test
    public void aWriterThatDoesNotAnnounceItselfIsFoundOnlyByTheSweep() {
        db.run(
                "create or replace function trunkline._stamp(queue_id int) returns timestamptz language sql as 'select clock_timestamp()'");
        Session late = db.begin();
        late.run("select trunkline.send('jobs', '\"late\"')");
        workUntilTheFloorRises();
        late.run("commit");

        sweepUntilDelivered("\"late\"");
    }

    @Test
    public void theSweepFindsARowMovedYearsBackByHand() {
        db.run("select trunkline.send('jobs', '\"moved\"', delay => '1 hour')");
        workUntilTheFloorRises();
        db.run("update trunkline._message set visible_at = '2001-01-01'");

        sweepUntilDelivered("\"moved\"");
    }

    @Test
    public void aFloorFromBeforeTheClockWasSetBackIsReplaced() {
        workUntilTheFloorRises();
        db.run(
                "update trunkline._floor set raised_at = now() + '1 hour', visible_at = array_fill(now() + '1 hour', '{6}')");
        long id = send(1).get(0);

        await().untilAsserted(() -> assertThat(ids(receive(1))).containsExactly(id));
    }
}
