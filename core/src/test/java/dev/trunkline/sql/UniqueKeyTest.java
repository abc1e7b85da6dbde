package dev.trunkline.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trunkline.support.DatabaseTest;
import dev.trunkline.support.Session;
import dev.trunkline.support.Together;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

public class UniqueKeyTest extends DatabaseTest {
    private long sendUnique(Session session) {
        return session.number("select trunkline.send('jobs', '1', unique_key => 'u')");
    }

    @Test
    public void aKeyHoldsWhileItsMessageIsLive() {
        create("{}");
        long first = sendUnique(db);
        Held held = receiveOne();
        assertThat(sendUnique(db)).isEqualTo(first);

        ack(held);
        assertThat(sendUnique(db)).isGreaterThan(first);
    }

    @Test
    public void aBatchAnswersInInputOrderWithItsOwnDuplicates() {
        create("{}");
        List<String> rows = db.rows("""
                select dense_rank() over (order by id), duplicate
                  from trunkline.send_batch('jobs', '{1,2,3,4}', unique_keys => '{z,NULL,a,z}') with ordinality order by ordinality""");

        assertThat(rows).containsExactly("1|false", "2|false", "3|false", "1|true");
        assertThat(receive(5)).extracting(Held::body).containsExactly("1", "2", "3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{}", "{'unique_for': '1 hour'}"})
    public void racingSendersStoreOneMessageAndAllLearnItsId(String settings) {
        create(settings);
        Set<String> answers = ConcurrentHashMap.newKeySet();
        Together.run(8, seed -> {
            List<String> keys = new ArrayList<>(
                    IntStream.range(0, 200).mapToObj(n -> "k" + n).toList());
            Collections.shuffle(keys, new Random(seed));
            Iterator<Long> ids = db.session()
                    .numbers(
                            "select id from trunkline.send_batch('jobs', array_fill('1'::jsonb, '{200}'), unique_keys => ?)",
                            (Object) keys.toArray(String[]::new))
                    .iterator();
            keys.forEach(key -> answers.add(key + "|" + ids.next()));
        });

        assertThat(answers)
                .hasSize(200)
                .containsExactlyInAnyOrderElementsOf(db.rows("select unique_key, id from trunkline.messages"));
    }

    @Test
    public void aSenderThatWaitedStoresItsMessageIfTheFirstRollsBack() {
        create("{}");
        Session first = db.begin();
        long lost = sendUnique(first);
        var second = Together.start(1, i -> assertThat(sendUnique(db.session())).isNotEqualTo(lost));
        awaitSomeoneBlocked();
        first.run("rollback");
        second.join();

        assertThat(counts()).isEqualTo("1 ready");
    }

    @Test
    public void uniqueForOutlastsTheMessageAndALiveMessageOutlastsIt() {
        create("{'unique_for': '1 hour'}");
        long first = sendUnique(db);
        ack(receiveOne());
        assertThat(sendUnique(db)).isEqualTo(first);

        db.run("update trunkline._unique set expires_at = now()");
        long second = sendUnique(db);
        db.run("update trunkline._unique set expires_at = now()");
        assertThat(sendUnique(db)).isEqualTo(second).isGreaterThan(first);
        ack(receiveOne());
        assertThat(sendUnique(db)).isGreaterThan(second);

        db.run("update trunkline._unique set expires_at = now(); select trunkline.maintain()");
        assertThat(db.number("select count(*) from trunkline._unique")).isZero();
    }

    @Test
    public void aRedriveThatWouldCollideLeavesTheDeadLetterAndSaysSo() throws SQLException {
        create("{'max_attempts': 1}");
        long dead = sendUnique(db);
        send(1);
        receive(2).forEach(held -> call("fail", held, "'bad'"));
        sendUnique(db);

        try (Statement redrive = db.connection().createStatement()) {
            redrive.execute("select trunkline.redrive_all('jobs')");
            assertThat(redrive.getWarnings().getMessage()).contains("1 dead letters", "not redriven");
        }
        assertThat(db.numbers("select id from trunkline.dead_letters")).containsExactly(dead);
        assertThat(counts()).isEqualTo("2 ready, 1 dead");
    }
}
