package dev.trunkline.bench;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.trunkline.bench.Clients.Result;
import dev.trunkline.bench.Figure.Target;
import dev.trunkline.pgmq.Pgmq;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;

/** The same pgmq calls on a real PGMQ, and on Trunkline's layer in another database of the same server. */
final class BesidePgmq implements Scenario {
    private static final String QUEUE = "trunkline_bench";

    private record Work(int batch, Duration duration, boolean underSnapshot) {
        Work orBriefly(boolean warmUp) {
            return warmUp ? new Work(batch, duration.dividedBy(underSnapshot ? 30 : 2), underSnapshot) : this;
        }
    }

    @Override
    public String name() {
        return "pgmq";
    }

    @Override
    public List<Figure> run(Bench bench) throws Exception {
        String url = bench.peers().pgmqUrl();
        if (url == null) {
            return List.of(Figure.fact("The pgmq schema beside PGMQ", "skipped: no --pgmq"));
        }
        List<Figure> figures = new ArrayList<>();
        for (int batch : List.of(1, 100, 1_000)) {
            var work = new Work(batch, bench.size(ofSeconds(4), ofMillis(100)), false);
            String name = String.format(Locale.ROOT, "`pgmq` calls in batches of %,d", batch);
            figures.add(compare(bench, url, name, work, 5, Target.atLeast(1)));
        }
        var held = new Work(100, bench.size(ofSeconds(90), ofMillis(300)), true);
        String name = "`pgmq` calls in batches of 100 under an old snapshot for "
                + held.duration().toSeconds() + " s";
        figures.add(compare(bench, url, name, held, 1, Target.atLeast(8)));
        return figures;
    }

    private static Figure compare(Bench bench, String url, String name, Work work, int rounds, Target target)
            throws Exception {
        List<List<Double>> rates = bench.interleave(
                rounds,
                List.of(
                        warmUp -> {
                            try (Database layer = Database.beside(url, SqlFlow.CLIENTS + 1)) {
                                Pgmq.install(layer.pool());
                                return rate(layer, work.orBriefly(warmUp));
                            }
                        },
                        warmUp -> {
                            try (Database real = Database.at(url, SqlFlow.CLIENTS + 1)) {
                                return rate(real, work.orBriefly(warmUp));
                            }
                        }));
        return Figure.ratio(
                name,
                Measure.median(rates.get(0), "messages/s"),
                "PGMQ",
                Measure.median(rates.get(1), "messages/s"),
                target);
    }

    private static double rate(Database database, Work work) throws Exception {
        if (database.value(Boolean.class, "select exists (select from pgmq.meta where queue_name = ?)", QUEUE)) {
            throw new IllegalStateException("there is a queue " + QUEUE + " already. Drop it, or use another database");
        }
        database.execute("select pgmq.create(?)", QUEUE);
        try {
            database.execute("checkpoint");
            var tally = new Tally();
            Callable<Result> flow = () -> Clients.run(SqlFlow.CLIENTS, work.duration(), () -> {
                try (Connection connection = database.pool().getConnection()) {
                    tally.sent(send(connection, work.batch()));
                    return consume(connection, tally, work.batch());
                }
            });
            Result result = work.underSnapshot() ? OldSnapshot.during(database, flow) : flow.call();
            try (Connection connection = database.pool().getConnection()) {
                // A read that races another can come back short, and so leave a few behind.
                int left;
                do {
                    left = consume(connection, tally, work.batch());
                } while (left > 0);
            }
            tally.requireEachDoneOnce();
            return result.rate();
        } finally {
            database.execute("select pgmq.drop_queue(?)", QUEUE);
        }
    }

    private static long[] send(Connection connection, int batch) throws SQLException {
        return batch == 1
                ? SqlQueue.ids(connection, "select * from pgmq.send(?, ?::jsonb)", QUEUE, Body.JSON)
                : SqlQueue.ids(
                        connection,
                        "select * from pgmq.send_batch(?, ?::jsonb[])",
                        QUEUE,
                        Collections.nCopies(batch, Body.JSON).toArray(String[]::new));
    }

    private static int consume(Connection connection, Tally tally, int batch) throws SQLException {
        long[] read = SqlQueue.ids(connection, "select * from pgmq.read(?, 300, ?)", QUEUE, batch);
        long[] deleted = read.length == 1
                ? SqlQueue.ids(connection, "select ? where pgmq.delete(?, ?)", read[0], QUEUE, read[0])
                : SqlQueue.ids(connection, "select * from pgmq.delete(?, ?)", QUEUE, read);
        Tally.requireCount("messages deleted", read.length, deleted.length);
        tally.done(read);
        return read.length;
    }
}
