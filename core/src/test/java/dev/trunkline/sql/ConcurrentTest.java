package dev.trunkline.sql;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.trunkline.internal.db.Sql;
import dev.trunkline.support.DatabaseTest;
import dev.trunkline.support.Session;
import dev.trunkline.support.Together;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Plain SQL from many sessions. Nothing here calls maintain(), so no sweep can hide a mistake. */
public class ConcurrentTest extends DatabaseTest {
    private final Set<Long> committed = ConcurrentHashMap.newKeySet();
    private final Collection<Long> acknowledged = new ConcurrentLinkedQueue<>();

    @Test
    public void everyCommittedMessageIsAcknowledgedOnceDespiteLateCommitsAndRollbacks() {
        create("{'lease': '50 ms', 'max_attempts': null, 'backoff_min': '0', 'backoff_max': '20 ms'}");
        var senders = Together.start(12, seed -> sendWithLateCommits(db.session(), new Random(seed)));
        Together.run(4, seed -> {
            Session session = db.session();
            var random = new Random(seed);
            while (!senders.isDone()) {
                workCarelessly(session, random);
            }
        });
        senders.join();

        await().untilAsserted(() -> {
            acknowledged.addAll(ackAll(db, receive(5000)));
            assertThat(counts()).isEmpty();
        });
        assertThat(committed).hasSizeGreaterThan(1000);
        assertThat(acknowledged.stream().sorted().toList())
                .isEqualTo(committed.stream().sorted().toList());
    }

    private void sendWithLateCommits(Session session, Random random) {
        for (int round = 0; round < 60; round++) {
            session.run("begin");
            List<Long> ids = session.numbers(
                    "select id from trunkline.send_batch('jobs', array_fill('1'::jsonb, array[?]), null, ?, null, ?)",
                    1 + random.nextInt(8),
                    ofMillis(random.nextInt(3) * 10L),
                    1 + random.nextInt(5));
            session.run("select pg_sleep(?)", random.nextInt(4) == 0 ? random.nextDouble(0.5) : 0.0);
            boolean commit = random.nextInt(5) > 0;
            session.run(commit ? "commit" : "rollback");
            if (commit) {
                committed.addAll(ids);
            }
        }
    }

    /** Drops some claims, fails or releases others, and commits some of that late or not at all. */
    private void workCarelessly(Session session, Random random) {
        List<Held> held = receive(session, 1 + random.nextInt(12));
        if (held.isEmpty()) {
            session.run("select pg_sleep(0.002)");
            return;
        }
        Held first = held.get(0);
        session.run("begin");
        List<Long> done = List.of();
        switch (random.nextInt(8)) {
            case 0 -> session.run("select trunkline.fail('jobs', ?, ?, 'boom')", first.id(), first.token());
            case 1 -> session.run("select trunkline.release('jobs', ?, ?)", first.id(), first.token());
            case 2 -> session.run("select trunkline.extend('jobs', ?, ?, '1 ms')", first.id(), first.token());
            default -> done = ackAll(session, held);
        }
        session.run("select pg_sleep(?)", random.nextInt(10) == 0 ? 0.06 : 0.0);
        boolean commit = random.nextInt(10) > 0;
        session.run(commit ? "commit" : "rollback");
        if (commit) {
            acknowledged.addAll(done);
        }
    }

    @Test
    public void acknowledgementsHeartbeatsAndCancelsOnTheSameRowsNeverDeadlock() {
        create("{}");
        List<Session> sessions = Stream.generate(db::session).limit(6).toList();
        for (int round = 0; round < 40; round++) {
            List<Long> sent = send(150);
            List<Held> held = receive(150);
            long seed = round * 10L;
            Collection<Long> ended = new ConcurrentLinkedQueue<>();
            Together.run(sessions.size(), i -> {
                List<Held> mine = new ArrayList<>(held);
                Collections.shuffle(mine, new Random(seed + i));
                Session session = sessions.get(i);
                if (i < 3) {
                    ended.addAll(ackAll(session, i == 0 ? mine : mine.subList(0, 100)));
                } else if (i == 3) {
                    session.run("select trunkline.extend_batch('jobs', ?, ?)", Sql.longs(ids(mine)), tokens(mine));
                } else {
                    ids(mine).stream()
                            .limit(5)
                            .filter(id -> session.is("select trunkline.cancel('jobs', ?)", id))
                            .forEach(ended::add);
                }
            });

            assertThat(ended.stream().sorted()).containsExactlyElementsOf(sent);
        }
    }
}
