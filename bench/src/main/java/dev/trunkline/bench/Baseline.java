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
import dev.trunkline.internal.schema.MigrationScript;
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
            List<List<Throughput>> results = bench.interleave(
                    5,
                    List.of(queue(bench, new MigrationScript(0, false).printed(), batch), queue(bench, other, batch)));
            figures.add(Figure.ratio(
                    "The plain queue in batches of " + batch,
                    Measure.median(results.get(0), Throughput::rate, "messages/s"),
                    "baseline",
                    Measure.median(results.get(1), Throughput::rate, "messages/s"),
                    Target.atLeast(0.9)));
        }
        return figures;
    }

    private static Bench.Contender<Throughput> queue(Bench bench, String schema, int batch) {
        return Flows.contender(
                () -> new SqlFlow(bench.newDatabase(Flows.CONNECTIONS), "{}", schema),
                batch,
                bench.size(ofSeconds(4), ofMillis(100)));
    }
}
