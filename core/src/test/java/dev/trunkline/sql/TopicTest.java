package dev.trunkline.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trunkline.support.DatabaseTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopicTest extends DatabaseTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a.b       | a.b                     | a a.b.c a.bc axb A.b
            a.*       | a.b a.cd                | a a.b.c ab.c
            a.#       | a a.b a.b.c             | ab b.a
            '#'       | a a.b.c                 | ''
            '#.z'     | z a.z a.b.z             | z.a az
            a.#.z     | a.z a.b.z a.b.c.z       | a z a.z.b
            *.*.#     | a.b a.b.c               | a
            (x+)[$].é | (x+)[$].é               | xx$.é
            \\d.{2}^? | \\d.{2}^?               | 1.{2}^?
            """)
    void patternsMatchAsInAmqp(String pattern, String matching, String others) {
        create("{}");
        db.run("select trunkline.subscribe('jobs', ?)", pattern);

        assertThat(db.rows(
                        "select t from unnest(string_to_array(?, ' ')) t where trunkline.publish(t, '1') = 1",
                        (matching + " " + others).strip()))
                .containsExactly(matching.split(" "));
    }

    @Test
    void eachQueueGetsOneCopyInThePublishersTransaction() {
        db.run(
                "select trunkline.create_queue(q), trunkline.subscribe(q, 'orders.#'), trunkline.subscribe(q, '*.paid') from unnest('{a,b,c}'::text[]) q");
        db.run("select trunkline.drop_queue('c'), trunkline.subscribe('a', '*.paid')");
        db.run("begin; select trunkline.publish('orders.paid', '1'); rollback");

        assertThat(db.number("select trunkline.publish('orders.paid', '2', '{\"h\": \"x\"}', key => 'k')"))
                .isEqualTo(2);
        assertThat(
                        db.rows(
                                "select queue, body, key, headers ->> 'h', headers ->> 'trunkline-topic' from trunkline.messages order by 1"))
                .containsExactly("a|2|k|x|orders.paid", "b|2|k|x|orders.paid");
        assertThat(db.text("select trunkline.unsubscribe('a', 'orders.#'), trunkline.unsubscribe('a', 'orders.#')"))
                .isEqualTo("true|false");
        assertThat(db.number("select trunkline.publish('orders.lost', '3')")).isEqualTo(1);
    }
}
