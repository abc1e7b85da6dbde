package dev.trunkline.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.trunkline.internal.db.Sql;
import dev.trunkline.support.DatabaseTest;
import dev.trunkline.support.Session;
import dev.trunkline.support.Together;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is particular to packs. The {@code Packed} suites show that they are otherwise invisible. */
class PackTest extends DatabaseTest {
    @BeforeEach
    void createQueue() {
        create("{}");
    }

    /** How many messages each row has: first the packs, and then the ordinary rows. */
    private List<Long> rowSizes() {
        return db.numbers(
                "select s.messages from trunkline._message m, trunkline._size(m.queue_id, m.id, m.members) s order by m.id");
    }

    private void assertNothingIsLeft() {
        assertThat(rowSizes()).isEmpty();
        assertThat(db.number("select count(*) from trunkline._pack_gap")).isZero();
    }

    private static String longBody(int n) {
        return '"' + "é".repeat(300) + n + '"';
    }

    private void sendLong(int count) {
        db.run(
                "select trunkline.send_batch('jobs', array_agg(to_jsonb(repeat('é', 300) || n)), array_agg('{}'::jsonb)) from generate_series(1, ?) n",
                count);
    }

    private void maintain() {
        db.run("update trunkline._upkeep set next_at = '-infinity'; select trunkline.maintain()");
    }

    private boolean floorPassesLockedRows() {
        for (int i = 0; i < 2; i++) {
            await().until(() -> db.is("select trunkline._raise_floor(1, false)"));
        }
        return db.is("select passed is not null from trunkline._floor_for_claims(1)");
    }

    /** One that fails where it would wait. */
    private Session impatient() {
        Session session = db.session();
        session.run("set lock_timeout = '10 s'");
        return session;
    }

    @Test
    void aPackHoldsAtMost1024MessagesAndOneMebibyte() {
        send(2049);
        db.run("select trunkline.send_batch('jobs', array_fill(to_jsonb(repeat('x', 60000)), '{20}'))");

        assertThat(rowSizes()).containsExactly(1024L, 1024L, 1L, 17L, 3L);
        assertThat(receive(3000))
                .extracting(Held::id)
                .isEqualTo(LongStream.rangeClosed(1, 2069).boxed().toList());
    }

    @Test
    void idsThatAreNotConsecutiveMakeSeveralPacks() {
        db.run("alter sequence trunkline._ids_1 increment 2");
        List<Long> sent = send(20);

        assertThat(ids(receive(100))).isEqualTo(sent);
        assertThat(sent.subList(0, 3)).containsExactly(1L, 3L, 5L);
    }

    @Test
    void idsTooHighForAPackGetRowsOfTheirOwn() {
        db.run("select setval('trunkline._ids_1', 9223372036854775000)");
        List<Long> sent = send(20);
        List<Held> held = receive(100);

        assertThat(ids(held)).isEqualTo(sent);
        assertThat(ackAll(db, held)).isEqualTo(sent);
    }

    @Test
    void bodiesAreWrittenOnce() {
        db.run("select trunkline.send_batch('jobs', array_fill(to_jsonb(repeat('x', 1000)), '{1000}'))");
        String written =
                "select pg_relation_size(reltoastrelid) + pg_relation_size(oid) from pg_class where oid = 'trunkline._message'::regclass";
        long sent = db.number(written);
        for (int i = 0; i < 10; i++) {
            assertThat(ackAll(db, receive(100))).hasSize(100);
        }

        assertThat(db.number(written)).isEqualTo(sent);
        assertNothingIsLeft();
    }

    @Test
    void aBatchIsClaimedAndAcknowledgedInWholeRowsTheLastOneSplit() {
        List<Long> sent = send(3000);
        List<Held> held = receive(1500);

        assertThat(ids(held)).isEqualTo(sent.subList(0, 1500));
        assertThat(rowSizes()).containsExactly(1024L, 548L, 476L, 952L);
        assertThat(ackAll(db, held)).containsExactlyInAnyOrderElementsOf(ids(held));
        assertThat(receive(5000))
                .extracting(Held::body)
                .isEqualTo(IntStream.rangeClosed(1501, 3000)
                        .mapToObj(String::valueOf)
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 20, 100, 2000})
    void anOpenClaimHoldsOnlyWhatItTook(int count) {
        List<Long> sent = send(3000);
        send(1);
        Session claimer = db.begin();

        assertThat(ids(receive(claimer, count))).isEqualTo(sent.subList(0, count));
        assertThat(ids(receive(impatient(), 10_000))).hasSize(3001 - count).startsWith(sent.get(count));
        claimer.run("rollback");
        assertThat(ids(receive(10_000))).isEqualTo(sent.subList(0, count));
    }

    @Test
    void anOpenAcknowledgementHoldsUpNoOtherMember() {
        send(100);
        List<Held> held = receive(100);
        Session holder = db.begin();
        ackAll(holder, held.subList(40, 41));

        assertThat(ackAll(impatient(), held.subList(0, 40))).hasSize(40);
        assertThat(db.rows(
                        "select distinct status from trunkline.extend_batch('jobs', ?, ?)",
                        Sql.longs(ids(held.subList(41, 100))),
                        tokens(held.subList(41, 100))))
                .containsExactly("held");
        holder.run("rollback");
        assertThat(ackAll(db, held)).isEqualTo(ids(held.subList(40, 100)));
        assertNothingIsLeft();
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 50, 100})
    void aCancelThatWaitsForAMemberFindsItWhereItHasMoved(int claimed) {
        long id = send(100).get(3);
        Session claimer = db.begin();
        receive(claimer, claimed);
        var cancel = Together.start(
                1,
                i -> assertThat(db.session().is("select trunkline.cancel('jobs', ?)", id))
                        .isTrue());
        awaitSomeoneBlocked();
        claimer.run("commit");
        cancel.join();

        assertThat(db.numbers("select id from trunkline.messages")).hasSize(99).doesNotContain(id);
    }

    @ParameterizedTest
    @ValueSource(strings = {"fail('jobs', 8, ?, 'no', '1 hour')", "release('jobs', 8, ?, '1 hour')"})
    void aMemberThatIsPutOffKeepsNoOtherBody(String call) {
        sendLong(100);
        List<Held> held = receive(100);
        db.run("select trunkline." + call, held.get(7).token());
        ackAll(db, held);

        assertThat(db.rows("select id, body_text, contents from trunkline._message"))
                .containsExactly("8|" + longBody(8) + "|null");
    }

    @Test
    void theLibrarysSmallClaimsUnpackOnePackAtATimeAndCopyNoLongBody() throws Exception {
        sendLong(1100);
        var jobs = db.open().queue("jobs", String.class);

        assertThat(jobs.receive(2, Duration.ZERO))
                .extracting(one -> '"' + one.body() + '"')
                .containsExactly(longBody(1), longBody(2));
        assertThat(db.number("select count(*) from trunkline._message where id > 0 and body_text is null"))
                .isEqualTo(1024);
        maintain();
        assertThat(db.text("select body from trunkline.messages where id = 77")).isEqualTo(longBody(77));
        assertThat(db.text("select body from trunkline._look_up('jobs', 78)")).isEqualTo(longBody(78));
        List<Held> rest = receive(2000);
        assertThat(rest)
                .extracting(Held::body)
                .isEqualTo(IntStream.rangeClosed(3, 1100)
                        .mapToObj(PackTest::longBody)
                        .toList());

        ackAll(db, rest);
        assertThat(db.number("select trunkline.purge('jobs')")).isEqualTo(2);
        assertNothingIsLeft();
    }

    @Test
    void aRootGoesAfterTheLastOrdinaryRowThatReadsFromIt() {
        sendLong(20);
        List<Held> held =
                Stream.of(receive(10), receive(10)).flatMap(List::stream).toList();
        ackAll(db, held.subList(1, 20));
        maintain();
        call("fail", held.get(0), "'no'", "null", "true");
        await().until(() -> {
            maintain();
            return rowSizes().isEmpty();
        });

        assertThat(db.text("select body from trunkline.dead_letters")).isEqualTo(longBody(1));
    }

    @Test
    void emptyRootsAreNotInTheWayOfClaimsAndDoNotPileUpWithoutMaintenance() {
        for (int i = 0; i < 30; i++) {
            sendLong(20);
            ackAll(db, Stream.of(receive(10), receive(10)).flatMap(List::stream).toList());
        }

        assertThat(db.numbers("select lane from trunkline._message")).containsExactly(6L);
    }

    @Test
    void manyScatteredMembersOfSharedPacksCannotUseUpTheServersLocks() {
        send(5 * 1024);
        List<Held> held = receive(5 * 1024);
        Session open = db.begin();
        ackAll(open, held.stream().filter(one -> one.id() % 1024 == 1).toList());
        Session greedy = db.begin();
        var acking = Together.start(
                1,
                i -> ackAll(
                        greedy, held.stream().filter(one -> one.id() % 2 == 0).toList()));
        awaitSomeoneBlocked();
        open.run("commit");
        acking.join();

        assertThat(greedy.number("select count(*) from pg_locks where pid = pg_backend_pid()"))
                .isLessThan(1200);
    }

    @Test
    void anOldSnapshotFailsWhereItWouldWaitForAnotherMember() {
        send(100);
        receive(db.begin(), 5);
        Session old = impatient();
        old.run("begin isolation level repeatable read");

        assertThatThrownBy(
                        () -> old.run(
                                "select trunkline._delete_runs(q, trunkline._id_runs(q.id, '{20}', null)) from trunkline._queue q"))
                .hasMessageContaining("could not serialize");
    }

    @Test
    void twoCallsThatFollowAMemberToItsNewPackDoNotDeadlock() {
        send(100);
        send(100);
        String delete =
                "select trunkline._delete_runs(q, trunkline._id_runs(q.id, ?::bigint[], null)) from trunkline._queue q";
        Session claimer = db.begin();
        receive(claimer, 20);
        Session other = db.begin();
        other.run(delete, "{160}");
        String waitsFor = "select count(*) from pg_stat_activity where ?::int = any (pg_blocking_pids(pid))";
        long otherPid = other.number("select pg_backend_pid()");
        Session first = db.session();
        long firstPid = first.number("select pg_backend_pid()");

        var one = Together.start(1, i -> first.run(delete, "{1,150,160}"));
        awaitSomeoneBlocked();
        claimer.run("commit");
        await().until(() -> db.number(waitsFor, otherPid) == 1);
        var two = Together.start(1, i -> db.session().run(delete, "{1,150}"));
        await().until(() -> db.number(waitsFor, firstPid) == 1);
        other.run("commit");
        one.join();
        two.join();

        assertThat(counts()).isEqualTo("178 ready, 19 leased");
    }

    @Test
    void theContentsStayUntilTheLastOfTheirMessagesEnds() {
        send(100);
        List<Held> first = receive(50);
        ackAll(db, receive(50));

        assertThat(counts()).isEqualTo("50 leased");
        assertThat(db.text("select body from trunkline.messages where id = 50")).isEqualTo("50");
        ackAll(db, first);
        assertNothingIsLeft();
    }

    @ParameterizedTest
    @ValueSource(ints = {50, 100})
    void whatTwoLastAcknowledgementsAtOnceLeaveBehindIsRemoved(int claimSize) {
        send(100);
        List<Held> held = Stream.of(receive(claimSize), receive(claimSize))
                .flatMap(List::stream)
                .toList();
        Session other = db.begin();
        ackAll(other, held.subList(0, 50));
        ackAll(db, held.subList(50, 100));
        other.run("commit");

        assertThat(counts()).isEmpty();
        assertThat(rowSizes()).containsExactly(0L);
        maintain();
        assertNothingIsLeft();
    }

    @Test
    void aTransactionThatTakesManyMembersOneByOneNeedsFewLocks() {
        send(3000);
        Session session = db.begin();

        assertThat(
                        session.number(
                                "select count(*) filter (where trunkline.ack('jobs', id, token)) from trunkline.receive('jobs', 3000)"))
                .isEqualTo(3000);
        assertThat(session.number(
                        "select count(*) from pg_locks where pid = pg_backend_pid() and locktype = 'advisory'"))
                .isLessThan(100);
        session.run("commit");
        assertNothingIsLeft();
    }

    @Test
    void anOldSnapshotCannotTakeAMemberThatHasLeftSince() {
        send(100);
        Session old = db.begin();
        old.run("set transaction isolation level repeatable read; select from trunkline.queues");
        receive(50);

        assertThatThrownBy(
                        () -> old.run(
                                "select trunkline._delete_runs(q, trunkline._id_runs(q.id, '{20}', null)) from trunkline._queue q"))
                .hasMessageContaining("could not serialize");
    }

    @Test
    void messagesOfOneClaimComeBackInOrderOfId() {
        List<Long> sent = Stream.of(send(3), send(20), send(2), send(30))
                .flatMap(List::stream)
                .toList();
        db.run("select trunkline.receive('jobs', 50, lease => '0')");
        List<Held> again = receive(50);
        db.run("select trunkline._release_batch('jobs', ?, ?, null)", Sql.longs(ids(again)), tokens(again));

        assertThat(ids(again)).isEqualTo(sent.subList(0, 50));
        assertThat(ids(receive(55)).subList(5, 55)).isEqualTo(sent.subList(0, 50));
    }

    @Test
    void theFloorPassesAPackOnlyWhileOpenClaimsHaveAllOfIt() {
        List<Long> sent = send(20);
        Session claimer = db.begin();
        receive(claimer, 5);
        assertThat(floorPassesLockedRows()).isFalse();

        assertThat(receive(100)).hasSize(15);
        assertThat(floorPassesLockedRows()).isTrue();
        claimer.run("rollback");
        assertThat(ids(receive(100))).isEqualTo(sent.subList(0, 5));
    }

    @Test
    void aPacksOwnIdNamesNoMessage() {
        send(20);
        long token = receive(20).get(0).token();
        var pack = new Held(db.number("select id from trunkline._message"), token, 1, "");

        assertThat(List.of(
                        call("ack", pack),
                        call("fail", pack, "'x'"),
                        call("release", pack),
                        call("checkpoint", pack, "'1'")))
                .containsOnly("false");
        assertThat(call("extend", pack)).isEqualTo("lost");
        assertThat(db.is("select trunkline.cancel('jobs', ?)", pack.id())).isFalse();
        assertThat(counts()).isEqualTo("20 leased");
    }

    @Test
    void eachMemberKeepsItsOwnHeadersAndCharacters() {
        db.run("""
                select trunkline.send_batch('jobs', array_agg(to_jsonb(repeat(E'é\\x1e😀\\x1f', n))),
                                            array_agg(case when n % 2 = 0 then jsonb_build_object('n', n) end))
                  from generate_series(1, 60) n""");
        String right = """
                select count(*) filter (where body #>> '{}' = repeat(E'é\\x1e😀\\x1f', id::int)
                                          and (headers -> 'n')::int is not distinct from case when id % 2 = 0 then id end)
                  from trunkline.""";

        assertThat(db.number(right + "messages")).isEqualTo(60);
        for (int count : List.of(3, 20, 37)) {
            assertThat(db.number(right + "receive('jobs', ?)", count)).isEqualTo(count);
        }
        assertThat(db.number(right + "messages")).isEqualTo(60);
    }

    @Test
    void arraysOfAnyShapeAreSentInOrder() {
        db.packBatchesFrom(2);
        db.run("select trunkline.send_batch('jobs', '[0:1]={1,2}'), trunkline.send_batch('jobs', '{{3,4},{5,6}}')");

        assertThat(receive(10)).extracting(Held::body).containsExactly("1", "2", "3", "4", "5", "6");
    }

    @Test
    void theSettingPackedIsAcceptedAndChangesNothing() {
        db.run("select trunkline.drop_queue('jobs')");
        create("{'packed': true}");
        create("{'packed': false}");
        send(20);

        assertThat(send(1)).containsExactly(21L);
    }
}
