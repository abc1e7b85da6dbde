package dev.trunkline.bench;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.trunkline.bench.contenders.Flows;
import dev.trunkline.bench.contenders.SqlFlow;
import dev.trunkline.bench.report.Figure;
import dev.trunkline.bench.report.Figure.Target;
import dev.trunkline.bench.report.Measure;
import dev.trunkline.bench.rig.Bench;
import dev.trunkline.bench.rig.ChildJvm;
import dev.trunkline.bench.rig.Database;
import dev.trunkline.bench.rig.Throughput;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;

/** A queue beside the schema of another commit, to see what a change has cost. */
final class Baseline implements Scenario {
    @Override
    public String name() {
        return "baseline";
    }

    @Override
    public List<Figure> run(Bench bench) throws Exception {
        Path library = bench.peers().baselineLibrary();
        if (library == null) {
            return List.of(Figure.fact("Batches beside another commit", "skipped: no --baseline"));
        }
        Duration duration = bench.size(ofSeconds(4), ofMillis(100));
        Callable<Database> fresh = () -> bench.newDatabase(Flows.CONNECTIONS);
        List<Figure> figures = new ArrayList<>();
        for (int batch : bench.size(List.of(1, 100, 1_000), List.of(1, 1_000))) {
            List<List<Throughput>> results = bench.interleave(
                    5,
                    List.of(
                            Flows.contender(() -> SqlFlow.install(fresh.call(), "{}"), batch, duration),
                            Flows.contender(() -> installWith(library, fresh.call()), batch, duration)));
            figures.add(Figure.ratio(
                    String.format(Locale.ROOT, "Batches of %,d", batch),
                    Measure.median(results.get(0), Throughput::rate, "messages/s"),
                    "baseline",
                    Measure.median(results.get(1), Throughput::rate, "messages/s"),
                    Target.atLeast(0.9)));
        }
        return figures;
    }

    private static SqlFlow installWith(Path library, Database database) throws Exception {
        try (var jvm = ChildJvm.onLibrary(library, InstallProgram.class, InstallProgram.HEAP_MB, database.url())) {
            if (jvm.finish(Boolean.class).isEmpty()) {
                throw new IllegalStateException("the baseline ran out of memory");
            }
        }
        return SqlFlow.onInstalled(database);
    }
}
