package dev.trunkline.model;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trunkline.internal.Sql;
import dev.trunkline.support.DatabaseTest;
import dev.trunkline.support.DatabaseTest.Held;
import dev.trunkline.support.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Takes each step on the database and on the model, and compares their answers and what they then hold. */
final class Driver {
    enum Action {
        SEND,
        RECEIVE,
        ACK,
        ACK_BATCH,
        FAIL,
        RELEASE,
        EXTEND,
        LAPSE_BATCH,
        CHECKPOINT,
        CANCEL,
        REDRIVE,
        END_DELAYS,
        RAISE_FLOOR,
        PURGE
    }

    /** The seed decides the action's arguments. */
    record Step(Action action, int seed) {}

    private final Session db;
    private final Model model;
    private final List<Long> sent = new ArrayList<>(List.of(-1L));
    /** Every lease that was ever given, so that stale ones are tried too. */
    private final List<Held> leases = new ArrayList<>(List.of(new Held(-1, -1, 0, "")));

    private List<Held> lastClaim = List.of();

    Driver(Session db, Model model) {
        this.db = db;
        this.model = model;
    }

    void take(Step step) {
        var random = new SplittableRandom(step.seed());
        model.tick();
        Held held = recent(leases, random);
        long id = held.id();
        long token = held.token();
        boolean delayed = random.nextInt(4) == 0;
        String delay = delayed ? "1 hour" : "0";
        boolean either = random.nextInt(3) == 0;
        switch (step.action()) {
            case SEND -> send(1 + random.nextInt(either ? 40 : 6), 1 + random.nextInt(3), delayed);
            case RECEIVE -> receive(1 + random.nextInt(either ? 30 : 7));
            case ACK -> expect(model.ack(id, token), "ack('jobs', ?, ?)", id, token);
            case ACK_BATCH ->
                ackBatch(
                        either
                                ? lastClaim
                                : Stream.generate(() -> recent(leases, random))
                                        .limit(5)
                                        .toList());
            case LAPSE_BATCH ->
                assertThat(db.rows(
                                "select status from trunkline.extend_batch('jobs', ?, ?, '0')",
                                Sql.longs(DatabaseTest.ids(lastClaim)),
                                DatabaseTest.tokens(lastClaim)))
                        .isEqualTo(lastClaim.stream()
                                .map(one -> model.extend(one.id(), one.token(), true))
                                .toList());
            case FAIL ->
                expect(
                        model.fail(id, token, delayed, either),
                        "fail('jobs', ?, ?, 'x', ?, ?)",
                        id,
                        token,
                        delay,
                        either);
            case RELEASE -> expect(model.release(id, token, delayed), "release('jobs', ?, ?, ?)", id, token, delay);
            case EXTEND ->
                expect(model.extend(id, token, !either), "extend('jobs', ?, ?, ?)", id, token, either ? "1 hour" : "0");
            case CHECKPOINT -> {
                String state = Integer.toString(step.seed());
                expect(model.checkpoint(id, token, state), "checkpoint('jobs', ?, ?, ?)", id, token, state);
            }
            case CANCEL -> {
                long any = recent(sent, random);
                expect(model.cancel(any), "cancel('jobs', ?)", any);
            }
            case REDRIVE -> {
                if (either) {
                    expect(model.redrive(any -> true), "redrive_all('jobs')");
                } else {
                    expect(model.redrive(any -> any == id), "redrive('jobs', array[?])", id);
                }
            }
            case END_DELAYS -> {
                model.endDelays();
                db.run("""
                        update trunkline._message set visible_at = (select trunkline._stamp(0))
                         where lane > 0 and visible_at > clock_timestamp()""");
            }
            case RAISE_FLOOR -> db.run("select trunkline._raise_floor(id, false) from trunkline._queue");
            case PURGE -> expect(model.purge(), "purge('jobs')");
        }
        compare();
    }

    private static <T> T recent(List<T> all, SplittableRandom random) {
        return all.get(all.size() - 1 - random.nextInt(Math.min(all.size(), 10)));
    }

    private void expect(Object answer, String call, Object... arguments) {
        assertThat(db.text("select trunkline." + call, arguments)).as(call).isEqualTo(answer.toString());
    }

    private void send(int count, int priority, boolean delayed) {
        List<Long> ids = db.numbers(
                "select id from trunkline.send_batch('jobs', array_fill('1'::jsonb, array[?]), null, ?, null, ?)",
                count,
                delayed ? "1 hour" : null,
                priority);
        assertThat(ids).hasSize(count);
        ids.forEach(id -> model.send(id, priority, delayed));
        sent.addAll(ids);
        assertThat(sent).isSorted();
    }

    private void receive(int max) {
        List<Model.Message> expected = model.receive(max);
        List<Held> received = DatabaseTest.receive(db, max);
        assertThat(DatabaseTest.ids(received))
                .isEqualTo(expected.stream().map(message -> message.id).toList());
        for (int i = 0; i < received.size(); i++) {
            assertThat(received.get(i).token()).isNotEqualTo(expected.get(i).token);
            expected.get(i).token = received.get(i).token();
        }
        leases.addAll(received);
        lastClaim = received;
    }

    private void ackBatch(List<Held> batch) {
        List<Long> expected = DatabaseTest.ids(batch.stream()
                .filter(held -> model.ack(held.id(), held.token()))
                .toList());
        assertThat(DatabaseTest.ackAll(db, batch)).containsExactlyInAnyOrderElementsOf(expected);
    }

    private void compare() {
        List<String> rows = model.rows();
        assertThat(db.rows("""
                        select id, state, attempt, checkpoint from trunkline.messages union all
                        select id, state, attempt, checkpoint from trunkline.dead_letters order by id""")).isEqualTo(rows);
        assertThat(db.text("select ready, delayed, leased, dead from trunkline.stats('jobs')"))
                .isEqualTo(Stream.of("ready", "delayed", "leased", "dead")
                        .map(state -> Long.toString(
                                rows.stream().filter(row -> row.contains(state)).count()))
                        .collect(joining("|")));
    }
}
