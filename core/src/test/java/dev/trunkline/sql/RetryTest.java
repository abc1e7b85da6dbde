package dev.trunkline.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.trunkline.support.DatabaseTest;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

public class RetryTest extends DatabaseTest {
    private double secondsUntilRetry(long id) {
        return Double.parseDouble(db.text(
                "select extract(epoch from visible_at - (errors -> -1 ->> 'at')::timestamptz) from trunkline.messages where id = ?",
                id));
    }

    @Test
    public void aMessageOutOfAttemptsIsADeadLetterWithItsLastFiveErrors() {
        create("{'max_attempts': 7}");
        send(1);
        for (int attempt = 1; attempt <= 7; attempt++) {
            call("fail", receiveOne(), "'error " + attempt + "'", "'0'");
        }

        assertThat(counts()).isEqualTo("1 dead");
        assertThat(
                        db.text(
                                "select attempt, body, error, jsonb_path_query_array(errors, '$.attempt') from trunkline.dead_letters"))
                .isEqualTo("7|1|error 7|[3, 4, 5, 6, 7]");
    }

    @Test
    public void leasesThatRunOutUseUpAttempts() {
        create("{'max_attempts': 2}");
        send(3);
        db.run("select trunkline.receive('jobs', 2, '0')");
        db.run("select trunkline.receive('jobs', 2, '0', 'crasher')");

        assertThat(receive(2)).extracting(Held::body).containsExactly("3");
        assertThat(db.rows("select error from trunkline.dead_letters"))
                .hasSize(2)
                .allMatch(error -> error.startsWith("the lease ran out at crasher"));
    }

    @Test
    public void backoffDoublesWithJitterUpToItsMaximum() {
        create("{'backoff_min': '100 seconds', 'backoff_max': '1000 seconds'}");
        double[][] ranges = {{100, 200}, {200, 400}, {400, 800}, {500, 1000}, {500, 1000}};
        for (int attempt = 1; attempt <= ranges.length; attempt++) {
            send(10);
            for (int earlier = 1; earlier < attempt; earlier++) {
                receive(10).forEach(held -> call("fail", held, "'again'", "'0'"));
            }
            List<Held> held = receive(10);
            held.forEach(one -> call("fail", one, "'boom'"));
            double[] range = ranges[attempt - 1];

            List<Double> waits =
                    held.stream().map(one -> secondsUntilRetry(one.id())).toList();
            assertThat(waits).hasSize(10).allMatch(wait -> wait > range[0] - 5 && wait <= range[1]);
            assertThat(Collections.max(waits) - Collections.min(waits)).isGreaterThan(5);
        }
    }

    @Test
    public void releasesCostNoAttemptAndLeaveTheFirstBackoff() {
        create("{'backoff_min': '100 seconds'}");
        long id = send(1).get(0);
        for (int i = 0; i < 1200; i++) {
            assertThat(db.is("select trunkline.release('jobs', id, token, '1 us') from trunkline.receive('jobs')"))
                    .isTrue();
        }
        Held held = receiveOne();
        call("fail", held, "'boom'");

        assertThat(held.attempt()).isEqualTo(1);
        assertThat(secondsUntilRetry(id)).isBetween(95.0, 200.0);
    }

    @Test
    public void nothingOverflowsAtAnyAttemptCount() {
        create("{'max_attempts': null}");
        long id = send(1).get(0);
        db.run("update trunkline._message set attempt = 2147483647");
        call("fail", receiveOne(), "'boom'");

        assertThat(secondsUntilRetry(id)).isBetween(1795.0, 3600.0);
    }

    @Test
    public void redriveGivesBackTheIdAndAFullSetOfAttempts() {
        create("{}");
        List<Long> sent = send(3);
        receive(3).forEach(held -> call("fail", held, "'bad'", "permanent => true"));

        assertThat(db.text("select trunkline.redrive('jobs', null), trunkline.redrive('jobs', '{}')"))
                .isEqualTo("0|0");
        assertThat(db.number("select trunkline.redrive('jobs', array[?, ?, 999999])", sent.get(1), sent.get(1)))
                .isEqualTo(1);
        assertThat(receive(5)).extracting(Held::id, Held::attempt).containsExactly(tuple(sent.get(1), 1));
        assertThat(db.number("select trunkline.redrive_all('jobs')")).isEqualTo(2);
        assertThat(counts()).isEqualTo("2 ready, 1 leased");
    }
}
