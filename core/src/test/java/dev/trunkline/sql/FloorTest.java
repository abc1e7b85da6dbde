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

    private void workUntilTheFloorPassesLockedRows() {
        await().until(() -> {
            workUntilTheFloorRises();
            return db.is("select (trunkline._floor_for_claims(1)).passed_lane is not null");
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

        assertThat(db.number("select max(generation) >> 20 from trunkline._floor"))
                .isEqualTo(2);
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
        receive(claimer, 1);
        workUntilTheFloorPassesLockedRows();
        assertThat(counts()).isEqualTo("1 ready");
        claimer.run("rollback");

        assertThat(receiveOne().id()).isEqualTo(id);
    }

    @Test
    public void norDoesOneThatIsRolledBackToASavepointWhileItsTransactionGoesOn() {
        long id = send(1).get(0);
        Session claimer = db.begin();
        claimer.run("savepoint a");
        receive(claimer, 1);
        workUntilTheFloorPassesLockedRows();
        claimer.run("rollback to a");

        assertThat(receiveOne().id()).isEqualTo(id);
    }

    @Test
    public void aLeaseThatAnOpenTransactionIsRenewingCountsForTheLimitThoughTheFloorHasPassedIt() {
        send(1);
        Held held = receiveOne();
        letLeaseRunOut(held);
        db.begin().run("select trunkline.extend('jobs', ?, ?)", held.id(), held.token());
        workUntilTheFloorPassesLockedRows();
        create("{'max_leased': 1}");
        send(1);

        assertThat(receive(1)).isEmpty();
    }

    @Test
    public void floorsThatWereRaisedSideBySideAreClearedAway() {
        workUntilTheFloorRises();
        Session slow = db.begin();
        slow.run("select trunkline._raise_floor(1, false)");
        workUntilTheFloorRises();
        slow.run("commit");
        assertThat(db.number("select count(*) from trunkline._floor")).isEqualTo(2);

        await().until(() ->
                !db.is("select trunkline.maintain()") && db.number("select count(*) from trunkline._floor") == 1);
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
