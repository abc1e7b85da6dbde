package dev.trunkline.bench;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.trunkline.bench.contenders.Flows;
import dev.trunkline.bench.contenders.SqlFlow;
import dev.trunkline.bench.report.Figure;
import dev.trunkline.bench.report.Figure.Target;
import dev.trunkline.bench.report.Measure;
import dev.trunkline.bench.rig.Bench;
import dev.trunkline.bench.rig.Tally;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.List;

/** Batches flow while a transaction that sent to the same queue stays open. Then that one commits. */
final class OpenSender implements Scenario {
    private record Result(double rate, double catchUpMillis) {}

    @Override
    public String name() {
        return "open-sender";
    }

    @Override
    public List<Figure> run(Bench bench) throws Exception {
        Duration duration = bench.size(ofSeconds(15), ofMillis(300));
        Duration brief = duration.dividedBy(10);
        List<List<Result>> results = bench.interleave(
                3,
                List.of(
                        warmUp -> behindSender(bench, warmUp ? brief : duration),
                        warmUp -> new Result(
                                Flows.measure(flow(bench), 100, warmUp ? brief : duration)
                                        .rate(),
                                0)));
        return List.of(
                Figure.ratio(
                        "Batches of 100 while a sender stays open for " + duration.toSeconds() + " s",
                        Measure.median(results.get(0), Result::rate, "messages/s"),
                        "none open",
                        Measure.median(results.get(1), Result::rate, "messages/s"),
                        Target.atLeast(0.9)),
                Figure.fact(
                        "The first claim after its commit",
                        Measure.median(results.get(0), Result::catchUpMillis, "ms")
                                .toString()));
    }

    private static Result behindSender(Bench bench, Duration duration) throws Exception {
        try (SqlFlow flow = flow(bench);
                Connection sender = DriverManager.getConnection(flow.database().url())) {
            sender.setAutoCommit(false);
            long late = SqlFlow.QUEUE.send(sender, 1)[0];
            double rate = Flows.measure(flow, 100, duration, 1).get(0).rate();
            sender.commit();
            long started = System.nanoTime();
            long[] claimed = flow.consume(100);
            double millis = (System.nanoTime() - started) / 1e6;
            Tally.requireCount("messages after the commit", 1, claimed.length);
            Tally.requireCount("the late message's id", late, claimed[0]);
            return new Result(rate, millis);
        }
    }

    private static SqlFlow flow(Bench bench) throws Exception {
        return SqlFlow.install(bench.newDatabase(Flows.CONNECTIONS), "{}");
    }
}
