package dev.trunkline.bench;

import static java.time.Duration.ofSeconds;

import dev.trunkline.Trunkline;
import dev.trunkline.bench.Clients.Result;
import dev.trunkline.bench.Figure.Target;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;

/** Batches flow through the SQL functions while an old snapshot keeps vacuum from removing anything. */
final class OldSnapshot implements Scenario {
    private static final int BATCH = 100;

    @Override
    public String name() {
        return "snapshot";
    }

    @Override
    public List<Figure> run(Bench bench) throws Exception {
        Duration duration = bench.size(ofSeconds(90), ofSeconds(1));
        Duration brief = duration.dividedBy(30);
        List<List<Result>> results = bench.interleave(
                1,
                List.of(
                        warmUp -> measure(bench, warmUp ? brief : duration, true),
                        warmUp -> measure(bench, warmUp ? brief : duration, false)));
        return List.of(
                Figure.ratio(
                        "Batches of " + BATCH + " under an old snapshot for " + duration.toSeconds() + " s",
                        Measure.median(results.get(0), Result::rate, "messages/s"),
                        "no snapshot",
                        Measure.median(results.get(1), Result::rate, "messages/s"),
                        Target.atLeast(0.8)),
                Figure.ratio(
                        "The last third of that time",
                        Measure.median(results.get(0), Result::lastThirdRate, "messages/s"),
                        "no snapshot",
                        Measure.median(results.get(1), Result::lastThirdRate, "messages/s"),
                        null));
    }

    private static Result measure(Bench bench, Duration duration, boolean underSnapshot) throws Exception {
        // Trunkline stays open, with a connection to spare, so that maintenance runs as it would in production.
        try (Database database = bench.newDatabase(SqlFlow.CLIENTS + 1);
                Trunkline trunkline = Trunkline.open(database.pool())) {
            trunkline.queue(SqlFlow.QUEUE.name(), Body.class);
            database.execute("checkpoint");
            Callable<Result> flow = () -> SqlFlow.run(database, BATCH, duration);
            return underSnapshot ? during(database, flow) : flow.call();
        }
    }

    /** Does the work while a snapshot from before it stays open. */
    static Result during(Database database, Callable<Result> work) throws Exception {
        try (Connection holder = DriverManager.getConnection(database.url());
                Statement statement = holder.createStatement()) {
            statement.execute("set application_name = 'old snapshot'");
            statement.execute("begin isolation level repeatable read; select count(*) from pg_class");
            long horizon = heldHorizon(database);
            Result result = work.call();
            Tally.requireCount("the snapshot's xmin at the end", horizon, heldHorizon(database));
            return result;
        }
    }

    private static long heldHorizon(Database database) throws SQLException {
        long xmin = database.value(Long.class, """
                select coalesce(max(backend_xmin::text::bigint), 0) from pg_stat_activity
                 where application_name = 'old snapshot' and datname = current_database()""");
        if (xmin == 0) {
            throw new IllegalStateException("the old snapshot does not hold the xmin horizon");
        }
        return xmin;
    }
}
