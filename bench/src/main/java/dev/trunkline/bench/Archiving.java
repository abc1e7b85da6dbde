package dev.trunkline.bench;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.trunkline.bench.contenders.Flows;
import dev.trunkline.bench.contenders.SqlFlow;
import dev.trunkline.bench.report.Figure;
import dev.trunkline.bench.report.Figure.Target;
import dev.trunkline.bench.report.Measure;
import dev.trunkline.bench.rig.Bench;
import dev.trunkline.bench.rig.Throughput;
import java.util.List;

/** What it costs to keep every acknowledged message. */
final class Archiving implements Scenario {
    @Override
    public String name() {
        return "archive";
    }

    @Override
    public List<Figure> run(Bench bench) throws Exception {
        List<List<Throughput>> results =
                bench.interleave(3, List.of(queue(bench, "{\"archive_for\": \"7 days\"}"), queue(bench, "{}")));
        return List.of(Figure.ratio(
                "Batches of 100, each message archived",
                Measure.median(results.get(0), Throughput::rate, "messages/s"),
                "no archive",
                Measure.median(results.get(1), Throughput::rate, "messages/s"),
                Target.atLeast(0.65)));
    }

    private static Bench.Contender<Throughput> queue(Bench bench, String settings) {
        return Flows.contender(
                () -> SqlFlow.install(bench.newDatabase(Flows.CONNECTIONS), settings),
                100,
                bench.size(ofSeconds(4), ofMillis(100)));
    }
}
