package dev.trunkline.bench;

import static java.time.Duration.ofSeconds;

import dev.trunkline.MessageQueue;
import dev.trunkline.Trunkline;
import dev.trunkline.Worker;
import dev.trunkline.bench.report.Figure;
import dev.trunkline.bench.report.Figure.Target;
import dev.trunkline.bench.report.Measure;
import dev.trunkline.bench.rig.Bench;
import dev.trunkline.bench.rig.Body;
import dev.trunkline.bench.rig.Database;
import dev.trunkline.bench.rig.SqlQueue;
import dev.trunkline.bench.rig.Tally;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;

/** A worker drains messages that have keys: beside the same without keys, and behind one key that is blocked. */
final class Keys implements Scenario {
    private static final SqlQueue QUEUE = new SqlQueue("jobs");

    @Override
    public String name() {
        return "keys";
    }

    @Override
    public List<Figure> run(Bench bench) throws Exception {
        int keys = bench.size(10_000, 50);
        int jobs = 5 * keys;
        int blocked = bench.size(1_000_000, 2_000);
        List<Measure> rates;
        // The other side of the last comparison has a database that lasts as long, so that both age alike.
        try (Database free = bench.newDatabase(6);
                Database crowded = bench.newDatabase(6);
                Database plain = bench.newDatabase(6)) {
            block(crowded, blocked);
            rates = bench
                    .interleave(
                            ofSeconds(10),
                            3,
                            List.<Bench.Contender<Double>>of(
                                    warmUp -> drain(free, jobs, keys),
                                    warmUp -> drain(plain, jobs, 0),
                                    warmUp -> drain(crowded, jobs, keys)))
                    .stream()
                    .map(rounds -> Measure.median(rounds, "jobs/s"))
                    .toList();
            Tally.requireCount(
                    "messages behind the blocked key",
                    blocked,
                    crowded.value(Long.class, "select count(*) from trunkline.messages where state = 'waiting'"));
        }
        return List.of(
                Figure.ratio(
                        String.format(Locale.ROOT, "Drain %,d keys of 5 jobs each", keys),
                        rates.get(0),
                        "no keys",
                        rates.get(1),
                        Target.atLeast(0.5)),
                Figure.ratio(
                        String.format(Locale.ROOT, "The same behind a blocked key with %,d", blocked),
                        rates.get(2),
                        "not behind one",
                        rates.get(0),
                        Target.atLeast(0.8)));
    }

    /** The key's first message is leased for a day, and claims have set the others aside. */
    private static void block(Database database, int count) throws SQLException {
        try (Trunkline trunkline = Trunkline.open(database.pool())) {
            trunkline.queue(QUEUE.name(), Body.class).send(Body.SAMPLE, options -> options.key("blocked"));
        }
        database.execute("select trunkline.receive(?, lease => '1 day')", QUEUE.name());
        for (int sent = 0; sent < count; sent += 1000) {
            database.execute(
                    "select count(*) from trunkline.send_batch(?, array_fill(?::jsonb, '{1000}'), keys => array_fill('blocked'::text, '{1000}'))",
                    QUEUE.name(),
                    Body.JSON);
            database.execute("select trunkline.receive(?, 1000)", QUEUE.name());
        }
    }

    /** The jobs are sent singly, and their keys, if there are any, come in rotation. */
    private static double drain(Database database, int jobs, int keys) throws Exception {
        try (Trunkline trunkline = Trunkline.open(database.pool())) {
            MessageQueue<Body> queue = trunkline.queue(QUEUE.name(), Body.class);
            var tally = new Tally();
            tally.sent(database.ids(
                    "select trunkline.send(?, ?::jsonb, key => 'tenant-' || n % nullif(?, 0)) from generate_series(1, ?) n",
                    QUEUE.name(), Body.JSON, keys, jobs));
            database.settle();
            long started = System.nanoTime();
            try (Worker unused = queue.worker().concurrency(64).start(delivery -> tally.done(delivery.id()))) {
                tally.awaitDone(jobs);
            }
            double rate = jobs * 1e9 / (System.nanoTime() - started);
            tally.requireEachDoneOnce();
            Tally.requireCount("ready messages", 0, queue.stats().ready());
            return rate;
        }
    }
}
