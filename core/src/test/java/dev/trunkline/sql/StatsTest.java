package dev.trunkline.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.trunkline.QueueStats;
import dev.trunkline.support.DatabaseTest;
import org.junit.jupiter.api.Test;

class StatsTest extends DatabaseTest {
    @Test
    void aCountIsExactUpToItsLimitAndThenAMarkedEstimate() {
        create("{}");
        db.packNoBatches();
        send(100_000);
        assertThat(db.text("select ready, estimated from trunkline.stats()")).isEqualTo("100000|{}");

        send(50_000);
        send(7, ", delay => '1 hour'");
        receive(3);

        assertThat(db.text("select delayed, leased, estimated from trunkline.stats()"))
                .isEqualTo("7|3|{ready}");
        QueueStats stats = db.open().stats().get(0);
        assertThat(stats.estimated()).isTrue();
        assertThat(stats.ready()).isCloseTo(150_000, withinPercentage(2));
    }

    @Test
    void manyLargeQueuesShareOneAllowanceAndASmallOneStaysExact() {
        db.packNoBatches();
        for (String queue : "a b c d e".split(" ", -1)) {
            db.run("select trunkline.create_queue(?)", queue);
            db.run(
                    "select count(*) from trunkline.send_batch(?, array_fill('1'::jsonb, array[?]))",
                    queue,
                    queue.equals("e") ? 900 : 55_000);
        }

        assertThat(db.rows("select queue from trunkline.stats() where estimated <> '{}'"))
                .containsExactly("c", "d");
        assertThat(db.number("select ready from trunkline.stats() where queue = 'd'"))
                .isCloseTo(55_000, withinPercentage(3));
        assertThat(db.number("select ready from trunkline.stats() where queue = 'e'"))
                .isEqualTo(900);
    }
}
