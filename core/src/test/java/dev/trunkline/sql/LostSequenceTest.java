package dev.trunkline.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trunkline.support.DatabaseTest;
import dev.trunkline.support.Together;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rows have been copied to another server, but their sequence has not, or only an old value of it. */
public class LostSequenceTest extends DatabaseTest {
    private List<Long> old;

    /** The first is dead, the second archived and the third live. */
    @BeforeEach
    public void leaveOneOfEach() {
        create("{}");
        old = List.of(send(1).get(0), send(1).get(0), send(1).get(0));
        call("fail", receiveOne(), "'no'", "permanent => true");
        call("archive", receiveOne());
    }

    @ParameterizedTest
    @ValueSource(strings = {"alter sequence trunkline._ids_1 restart", "drop sequence trunkline._ids_1"})
    public void sendersThatComeAtOnceAllGetNewIds(String loss) {
        db.run(loss);

        Together.run(6, i -> db.session().run("select trunkline.send_batch('jobs', '{1, 2}')"));

        assertThat(db.numbers("select id from trunkline.messages where id <> ?", old.get(2)))
                .hasSize(12)
                .doesNotHaveDuplicates()
                .allMatch(id -> id > old.get(2));
    }

    @Test
    public void aSenderThatHasRepairedItAndStaysOpenHoldsNobodyUp() {
        db.run("alter sequence trunkline._ids_1 restart; set lock_timeout = '5 s'");
        db.begin().run("select trunkline.send('jobs', '1')");

        assertThat(db.rows("select from pg_locks where locktype = 'advisory' and classid = trunkline._sequence_lock()"))
                .isEmpty();
        assertThat(send(1).get(0)).isGreaterThan(old.get(2));
    }

    @Test
    public void theIdsOfMessagesThatHaveLeftNoRowAreNotGivenAgain() {
        long last = send(1).get(0);
        db.run("select trunkline.maintain(), trunkline.purge('jobs')");
        db.run("alter sequence trunkline._ids_1 restart");

        assertThat(send(1).get(0)).isGreaterThan(last);
    }

    @Test
    public void maintenanceMovesOnOneThatIsOnlyBehind() {
        db.run("select setval('trunkline._ids_1', 1); select trunkline.maintain()");

        assertThat(send(1).get(0)).isGreaterThan(old.get(2));
    }

    @Test
    public void anIdThatWasGivenTwiceMeanwhileStopsNoClaimAndLosesNoMessage() {
        create("{'max_attempts': 1}");
        db.run("update trunkline._message set id = ?, body = '\"twin\"'", old.get(0));
        db.run("select trunkline.redrive_all('jobs')");
        assertThat(counts()).isEqualTo("2 ready");
        List<Held> held = receive(2);
        call("fail", held.get(1), "'no'");
        db.run("update trunkline._dead_letter set id = ?", held.get(0).id());

        letLeaseRunOut(held.get(0));

        assertThat(receive(2)).isEmpty();
        assertThat(db.rows("select body from trunkline.dead_letters")).containsExactlyInAnyOrder("1", "\"twin\"");
    }
}
