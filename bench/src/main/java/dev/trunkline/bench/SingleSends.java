package dev.trunkline.bench;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.trunkline.MessageQueue;
import dev.trunkline.Trunkline;
import dev.trunkline.bench.report.Figure;
import dev.trunkline.bench.report.Figure.Target;
import dev.trunkline.bench.report.Measure;
import dev.trunkline.bench.rig.Bench;
import dev.trunkline.bench.rig.Body;
import dev.trunkline.bench.rig.Clients;
import dev.trunkline.bench.rig.Database;
import dev.trunkline.bench.rig.Tally;
import dev.trunkline.bench.rig.Throughput;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Sends that each commit alone, beside the cheapest durable write of the same body. */
final class SingleSends implements Scenario {
    @Override
    public String name() {
        return "send";
    }

    @Override
    public List<Figure> run(Bench bench) throws Exception {
        Duration duration = bench.size(ofSeconds(3), ofMillis(100));
        List<Figure> figures = new ArrayList<>();
        // The many come first, since one thread makes too few calls to warm the JIT up.
        for (int threads : List.of(bench.size(32, 4), 1)) {
            List<List<Double>> rates = bench.interleave(
                    ofSeconds(8),
                    3,
                    List.of(warmUp -> trunkline(bench, threads, duration), warmUp -> insert(bench, threads, duration)));
            figures.add(Figure.ratio(
                    "Single sends from " + threads + (threads == 1 ? " thread" : " threads"),
                    Measure.median(rates.get(0), "sends/s"),
                    "bare INSERT",
                    Measure.median(rates.get(1), "rows/s"),
                    Target.atLeast(threads == 1 ? 0.85 : 0.8)));
        }
        return figures;
    }

    private static double trunkline(Bench bench, int threads, Duration duration) throws Exception {
        try (Database database = bench.newDatabase(threads + 1);
                Trunkline trunkline = Trunkline.open(database.pool())) {
            MessageQueue<Body> queue = trunkline.queue("sends", Body.class);
            return measure(database, "trunkline.messages", threads, duration, () -> {
                queue.send(Body.SAMPLE);
                return 1;
            });
        }
    }

    private static double insert(Bench bench, int threads, Duration duration) throws Exception {
        try (Database database = bench.newDatabase(threads + 1)) {
            database.execute("create table bare (id bigint generated always as identity primary key, body jsonb)");
            return measure(database, "bare", threads, duration, () -> {
                database.execute("insert into bare (body) values (?::jsonb)", Body.JSON);
                return 1;
            });
        }
    }

    private static double measure(Database database, String table, int threads, Duration duration, Clients.Step write)
            throws Exception {
        database.execute("checkpoint");
        var clients = new Clients(Collections.nCopies(threads, write));
        Throughput result;
        try (clients) {
            result = clients.measure(duration, null);
        }
        long stored = database.value(Long.class, "select count(*) from " + table + " where body = ?::jsonb", Body.JSON);
        Tally.requireCount("bodies in " + table, clients.messages(), stored);
        return result.rate();
    }
}
