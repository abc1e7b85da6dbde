package dev.trunkline.pgmq;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trunkline.support.Session;
import dev.trunkline.support.Together;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GroupTest extends PgmqTest {
    /** One message for each letter, in the group of that name. A dash has no group. */
    private void sendGroups(String queue, String letters) {
        db.run("""
                select trunkline.send_batch(?, array_agg(to_jsonb(g)),
                                            array_agg(case when g <> '-' then jsonb_build_object('x-pgmq-group', g) end))
                  from unnest(string_to_array(?, null)) g""", queue, letters);
    }

    @ParameterizedTest
    @CsvSource({"read_grouped, 1 3 5 2", "read_grouped_rr, 1 2 3 4", "read_grouped_head, 1 2"})
    void eachStyleHasItsOrder(String read, String ids) {
        db.run("select trunkline.create_queue('packs'), pgmq.create_fifo_indexes_all()");
        db.packBatchesFrom(2);
        sendGroups("jobs", "ababa");
        sendGroups("packs", "ababa");

        assertThat(String.join(" ", db.rows("select msg_id from pgmq." + read + "('jobs', 30, 4)")))
                .isEqualTo(ids);
        assertThat(String.join(" ", db.rows("select msg_id from pgmq." + read + "_with_poll('packs', 30, 4)")))
                .isEqualTo(ids);
    }

    @Test
    void aGroupIsBlockedWhileItsOldestIsInvisibleButNotForAPlainRead() {
        sendGroups("jobs", "a-a-b");
        assertThat(idsOf("read_grouped_head('jobs', 30, 2)")).containsExactly(1L, 2L);

        assertThat(idsOf("read_grouped('jobs', 30, 9)")).containsExactly(5L);
        db.run("select pgmq.delete('jobs', 1)");
        assertThat(idsOf("read_grouped_rr('jobs', 30, 9)")).containsExactly(3L);
        assertThat(idsOf("read('jobs', 30, 9)")).containsExactly(4L);
    }

    @Test
    void aReadDoesNotOvertakeAnInvisibleMessageInTheMiddleOfAGroup() {
        sendGroups("jobs", "aaa");
        db.run("select pgmq.set_vt('jobs', 2, 60)");

        assertThat(idsOf("read_grouped('jobs', 30, 9)")).containsExactly(1L);
    }

    @Test
    void anOpenReadBlocksItsGroupInThatQueueOnly() {
        db.run("select pgmq.create('other')");
        sendGroups("jobs", "aab");
        sendGroups("other", "a");

        assertThat(db.begin().numbers("select * from pgmq.read_grouped_rr('jobs', 30, 1)"))
                .containsExactly(1L);

        assertThat(idsOf("read_grouped_rr('jobs', 30, 9)")).containsExactly(3L);
        assertThat(idsOf("read_grouped_rr('other', 30, 9)")).containsExactly(1L);
    }

    @Test
    void racingReadersKeepEachGroupInOrder() {
        sendGroups("jobs", "abcde".repeat(100));
        Map<String, List<Long>> handled = new ConcurrentHashMap<>();
        List<String> reads = List.of("read_grouped", "read_grouped_rr", "read_grouped_head", "read_grouped");

        Together.run(reads.size(), index -> {
            Session reader = db.session();
            while (reader.is("select exists (select from pgmq.q_jobs)")) {
                for (String row :
                        reader.rows("select message, msg_id from pgmq." + reads.get(index) + "('jobs', 600, 3)")) {
                    long id = Long.parseLong(row.substring(4));
                    handled.computeIfAbsent(row.substring(0, 3), group -> new CopyOnWriteArrayList<>())
                            .add(id);
                    reader.run("select pgmq.delete('jobs', ?)", id);
                }
            }
        });

        assertThat(handled.values())
                .hasSize(5)
                .allSatisfy(ids -> assertThat(ids).hasSize(100).isSorted());
    }
}
