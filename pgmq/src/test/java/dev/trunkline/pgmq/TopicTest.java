package dev.trunkline.pgmq;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class TopicTest extends PgmqTest {
    @Test
    void wildcardsFollowPgmqAndNotAmqp() {
        db.run("select pgmq.bind_topic(unnest('{logs.#, logs.*, *.err*, #}'::text[]), 'jobs')");
        String routing = "select pattern from pgmq.test_routing(?)";

        assertThat(db.rows(routing, "logs")).containsExactly("#");
        assertThat(db.rows(routing, "logs.a.b")).containsExactlyInAnyOrder("#", "logs.#");
        assertThat(db.rows(routing, "logs.error")).hasSize(4);
        assertThat(db.rows("select compiled_regex from pgmq.list_topic_bindings('JOBS')"))
                .containsExactlyInAnyOrder("^logs\\..*$", "^logs\\.[^.]+$", "^[^.]+\\.err[^.]+$", "^.*$");
    }

    @Test
    void eachMatchingQueueGetsOneCopy() {
        db.run(
                "select pgmq.create('audit'), pgmq.bind_topic('a.*', 'jobs'), pgmq.bind_topic('#', 'jobs'), pgmq.bind_topic('a.b', 'audit')");

        assertThat(answer("send_topic('a.b', '1')")).isEqualTo("2");
        assertThat(answer("send_topic('c', '2', '{\"h\": 1}', 60)")).isEqualTo("1");
        assertThat(db.rows("select * from pgmq.send_batch_topic('a.b', '{3, 4}')"))
                .containsExactly("audit|2", "audit|3", "jobs|3", "jobs|4");
        assertThat(db.rows("select message, headers, vt > now() from pgmq.q_jobs where msg_id < 3 order by msg_id"))
                .containsExactly("1|null|false", "2|{\"h\": 1}|true");

        assertThat(answer("unbind_topic('#', 'jobs')")).isEqualTo("true");
        assertThat(answer("unbind_topic('#', 'jobs')")).isEqualTo("false");
        assertThat(answer("send_topic('c', '5')")).isEqualTo("0");
    }

    @Test
    void bindingsAndSubscriptionsAreOneSet() {
        db.run("select pgmq.bind_topic('a.*', 'jobs'), trunkline.subscribe('jobs', 'b.#')");

        assertThat(db.text("select trunkline.publish('a.x', '1'), pgmq.send_topic('b', '2')"))
                .isEqualTo("1|1");
    }

    @Test
    void mistakesAreRefused() {
        for (String key : List.of("", ".a", "a.", "a..b", "a b", "a.*", "a\n", "x".repeat(256))) {
            refused("P0001", "select pgmq.validate_routing_key('" + key + "')");
            refused("P0001", "select pgmq.send_topic('" + key + "', '1')");
        }
        for (String pattern : List.of("**", "a.##", "*#", "#*", "a.(", "a..*")) {
            refused("P0001", "select pgmq.bind_topic('" + pattern + "', 'jobs')");
        }
        refused("P0001", "select pgmq.bind_topic('a', 'nope')");
        refused("P0001", "select pgmq.send_topic('a', null)");
        refused("P0001", "select pgmq.send_topic('a', '1', -1)");
        refused("P0001", "select pgmq.send_batch_topic('a', '{}')");
        assertThat(db.text("select pgmq.validate_routing_key('A-1._b'), pgmq.validate_topic_pattern('*.#')"))
                .isEqualTo("true|true");
    }
}
