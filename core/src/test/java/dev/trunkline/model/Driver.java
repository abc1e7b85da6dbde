package dev.trunkline.model;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trunkline.internal.db.Sql;
import dev.trunkline.support.DatabaseTest;
import dev.trunkline.support.DatabaseTest.Held;
import dev.trunkline.support.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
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
        DISCARD,
        ARCHIVE,
        EXPIRE,
        PAUSE,
        END_DELAYS,
        RAISE_FLOOR,
        PURGE
    }

    /** The seed decides the action's arguments. */
    record Step(Action action, int seed) {}

    private final Session db;
    private final Model model;
    private final boolean keyed;
    private final List<Long> sent = new ArrayList<>(List.of(-1L));
    /** Every lease that was ever given, so that stale ones are tried too. */
    private final List<Held> leases = new ArrayList<>(List.of(new Held(-1, -1, 0, "")));

    private List<Held> lastClaim = List.of();

    Driver(Session db, Model.Settings settings) {
        this.db = db;
        model = new Model(settings);
        keyed = settings.keyed();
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
            case SEND -> send(1 + random.nextInt(either ? 40 : 6), delayed, random);
            case RECEIVE -> receive(1 + random.nextInt(either ? 30 : 7));
            case ACK -> expect(model.ack(id, token, false), "ack('jobs', ?, ?)", id, token);
            case ARCHIVE -> expect(model.ack(id, token, true), "archive('jobs', ?, ?)", id, token);
            case DISCARD -> expect(model.discard(id), "discard('jobs', array[?])", id);
            case PAUSE -> {
                model.paused = delayed && !model.paused;
                db.run(model.paused ? "select trunkline.pause('jobs')" : "select trunkline.resume('jobs')");
            }
            case EXPIRE -> expire(recent(sent, random), either);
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

    private void send(int count, boolean delayed, SplittableRandom random) {
        int priority = 1 + random.nextInt(3);
        String[] keys = someOf(count, keyed && random.nextInt(4) > 0 ? 3 : 0, random);
        String[] uniqueKeys = someOf(count, random.nextInt(4) == 0 ? 4 : 0, random);
        List<String> answers = db.rows(
                "select * from trunkline.send_batch('jobs', array_fill('1'::jsonb, array[?]), null, ?, null, ?, ?, ?)",
                count,
                delayed ? "1 hour" : null,
                priority,
                keys,
                uniqueKeys);
        assertThat(answers).hasSize(count);
        for (int i = 0; i < count; i++) {
            long id = Long.parseLong(answers.get(i).replaceAll("\\D", ""));
            model.send(id, answers.get(i).endsWith("true"), priority, delayed, keys[i], uniqueKeys[i]);
            sent.add(id);
        }
    }

    /** Each is one of so many words, or null. */
    private static String[] someOf(int count, int words, SplittableRandom random) {
        return random.ints(count, 0, words + 1)
                .mapToObj(n -> n == 0 ? null : "w" + n)
                .toArray(String[]::new);
    }

    private void receive(int max) {
        lastClaim = DatabaseTest.receive(db, max);
        leases.addAll(lastClaim);
        model.receive(
                max,
                DatabaseTest.ids(lastClaim),
                leases.get(leases.size() - 1).token(),
                Set.copyOf(db.numbers("select id from trunkline.dead_letters")));
    }

    private void expire(long id, boolean thenMaintain) {
        db.run("select trunkline._lock_one(q, ?, null) from trunkline._queue q", id);
        db.run("update trunkline._message set expires_at = now() where id = ?", id);
        model.reachExpiry(id);
        if (thenMaintain) {
            db.run("select trunkline._expire_messages(q) from trunkline._queue q");
            model.buryExpired();
        }
    }

    private void ackBatch(List<Held> batch) {
        List<Long> expected = DatabaseTest.ids(batch.stream()
                .filter(held -> model.ack(held.id(), held.token(), false))
                .toList());
        assertThat(DatabaseTest.ackAll(db, batch)).containsExactlyInAnyOrderElementsOf(expected);
    }

    private void compare() {
        List<String> rows = model.rows();
        assertThat(db.rows("""
                        select id, replace(state, 'waiting', 'ready'), attempt, checkpoint from trunkline.messages union all
                        select id, state, attempt, checkpoint from trunkline.dead_letters union all
                        select id, state, attempt, null from trunkline.archived order by id""")).isEqualTo(rows);
        model.observe(
                db.list(
                        row -> new Model.Seen(
                                row.getLong(1), row.getBoolean(2), row.getObject(3) == null, row.getLong(3)),
                        "select generate_series(id, id + members - 1), admitted, extract(epoch from visible_at) * 1e6 from trunkline._message"));
        assertThat(db.text("select ready + waiting, delayed, leased, dead from trunkline.stats('jobs')"))
                .isEqualTo(Stream.of("ready", "delayed", "leased", "dead")
                        .map(state -> Long.toString(
                                rows.stream().filter(row -> row.contains(state)).count()))
                        .collect(joining("|")));
    }
}
