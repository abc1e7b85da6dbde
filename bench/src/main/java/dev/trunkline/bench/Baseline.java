package dev.trunkline.bench;

import dev.trunkline.bench.Figure.Target;
import dev.trunkline.internal.Schema;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The plain queue beside the schema of another commit, to see what a change has cost. */
final class Baseline implements Scenario {
    @Override
    public String name() {
        return "baseline";
    }

    @Override
    public List<Figure> run(Bench bench) throws Exception {
        Path file = bench.peers().baseline();
        if (file == null) {
            return List.of(Figure.fact("The plain queue beside another commit", "skipped: no --baseline"));
        }
        String other = Files.readString(file);
        List<Figure> figures = new ArrayList<>();
        for (int batch : List.of(1, 100)) {
            List<List<Double>> rates = bench.interleave(
                    5,
                    List.of(
                            warmUp -> SqlFlow.rate(bench, Schema.script(), "{}", batch),
                            warmUp -> SqlFlow.rate(bench, other, "{}", batch)));
            figures.add(Figure.ratio(
                    "The plain queue in batches of " + batch,
                    Measure.median(rates.get(0), "messages/s"),
                    "baseline",
                    Measure.median(rates.get(1), "messages/s"),
                    Target.atLeast(0.9)));
        }
        return figures;
    }
}
