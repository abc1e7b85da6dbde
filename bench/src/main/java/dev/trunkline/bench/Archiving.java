package dev.trunkline.bench;

import dev.trunkline.bench.Figure.Target;
import dev.trunkline.internal.Schema;
import java.util.List;

/** What it costs to keep every acknowledged message. */
final class Archiving implements Scenario {
    @Override
    public String name() {
        return "archive";
    }

    @Override
    public List<Figure> run(Bench bench) throws Exception {
        List<List<Double>> rates = bench.interleave(
                3,
                List.of(
                        warmUp -> SqlFlow.rate(bench, Schema.script(), "{\"archive_for\": \"7 days\"}", 100),
                        warmUp -> SqlFlow.rate(bench, Schema.script(), "{}", 100)));
        return List.of(Figure.ratio(
                "Batches of 100, each message archived",
                Measure.median(rates.get(0), "messages/s"),
                "no archive",
                Measure.median(rates.get(1), "messages/s"),
                Target.atLeast(0.65)));
    }
}
