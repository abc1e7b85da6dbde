package dev.trunkline.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trunkline.support.DatabaseTest;
import dev.trunkline.support.Session;
import dev.trunkline.support.Together;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What is particular to packs. The {@code Packed} suites show that they are otherwise invisible. */
class PackTest extends DatabaseTest {
    @Override
    protected boolean packed() {
        return true;
    }

    @BeforeEach
    void createQueue() {
        create("{}");
    }

    private List<Long> rowSizes() {
        return db.numbers("select members from trunkline._message order by id");
    }

    @Test
    void aPackHoldsAtMost1024MessagesAndOneMebibyte() {
        send(2049);
        db.run("select trunkline.send_batch('jobs', array_fill(to_jsonb(repeat('x', 300000)), '{5}'))");

        assertThat(rowSizes()).containsExactly(1024L, 1024L, 1L, 2L, 3L);
    }

    @Test
    void aBatchIsClaimedAndAcknowledgedInWholeRowsTheLastOneSplit() {
        List<Long> sent = send(3000);
        List<Held> held = receive(1500);

        assertThat(ids(held)).isEqualTo(sent.subList(0, 1500));
        assertThat(rowSizes()).containsExactly(1024L, 476L, 548L, 952L);
        assertThat(ackAll(db, held)).containsExactlyInAnyOrderElementsOf(ids(held));
        assertThat(receive(5000))
                .extracting(Held::body)
                .isEqualTo(IntStream.rangeClosed(1501, 3000)
                        .mapToObj(String::valueOf)
                        .toList());
    }

    @Test
    void aClaimLocksFewPacksThatItDoesNotTake() {
        for (int i = 0; i < 10; i++) {
            send(1024);
        }
        receive(db.begin(), 2000);

        assertThat(receive(10_000)).hasSize(8 * 1024);
    }

    @Test
    void aCancelThatWaitsForAPackFindsItsMessageAfterASplit() {
        long id = send(100).get(90);
        Session claimer = db.begin();
        receive(claimer, 50);
        var cancel = Together.start(
                1,
                i -> assertThat(db.session().is("select trunkline.cancel('jobs', ?)", id))
                        .isTrue());
        awaitSomeoneBlocked();
        claimer.run("commit");
        cancel.join();

        assertThat(counts()).isEqualTo("49 ready, 50 leased");
    }

    @Test
    void arraysOfAnyShapeAreSentInOrder() {
        db.run("select trunkline.send_batch('jobs', '[0:1]={1,2}'), trunkline.send_batch('jobs', '{{3,4},{5,6}}')");

        assertThat(receive(10)).extracting(Held::body).containsExactly("1", "2", "3", "4", "5", "6");
    }

    @Test
    void packedIsFixedAtCreation() {
        assertThatThrownBy(() -> db.run("select trunkline.create_queue('jobs', '{\"packed\": false}')"))
                .hasMessageContaining("was fixed when it was created");
    }
}
