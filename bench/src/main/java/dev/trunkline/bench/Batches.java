package dev.trunkline.bench;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.trunkline.bench.contenders.Ceiling;
import dev.trunkline.bench.contenders.Flows;
import dev.trunkline.bench.contenders.PgmqQueue;
import dev.trunkline.bench.contenders.PlainTable;
import dev.trunkline.bench.contenders.SqlFlow;
import dev.trunkline.bench.report.Comparison;
import dev.trunkline.bench.report.Figure;
import dev.trunkline.bench.report.Figure.Target;
import dev.trunkline.bench.report.Finding;
import dev.trunkline.bench.rig.Bench;
import dev.trunkline.bench.rig.Database;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Send, claim and acknowledge from SQL, beside PGMQ, a hand-made queue, and no queue at all. */
final class Batches implements Scenario {
    private static final String LAYER = "Trunkline's `pgmq` schema";

    /** A size of batch, and the least leads that are wanted at it. */
    private record Size(
            int batch, double overPgmq, @Nullable Double overPlainTable, double layerOverPgmq) {}

    private static final List<Size> SIZES =
            List.of(new Size(1, 1.1, null, 1.1), new Size(100, 2.5, 1.3, 2), new Size(1_000, 4, 2.5, 2));

    @Override
    public String name() {
        return "batches";
    }

    @Override
    public List<Finding> run(Bench bench) throws Exception {
        List<Finding> findings = new ArrayList<>();
        for (Size size : bench.size(SIZES, SIZES.subList(1, 2))) {
            String title = String.format(Locale.ROOT, "Batches of %,d", size.batch());
            Comparison comparison = race(bench, size).run(bench, title, "messages/s", Duration.ZERO);
            findings.add(comparison);
            if (bench.pgmq().isPresent()) {
                findings.add(Figure.ratio(
                        title + ": the `pgmq` schema over PGMQ",
                        comparison.value(LAYER) / comparison.value("PGMQ"),
                        Target.atLeast(size.layerOverPgmq())));
            }
        }
        return findings;
    }

    private static Race race(Bench bench, Size size) throws Exception {
        int batch = size.batch();
        Callable<Database> fresh = () -> bench.newDatabaseBesidePgmq(Flows.CONNECTIONS);
        Duration duration = bench.size(ofSeconds(15), ofMillis(100));
        var race = new Race()
                .add("Trunkline", Flows.contender(() -> SqlFlow.install(fresh.call(), "{}"), batch, duration))
                .add(LAYER, Flows.contender(() -> PgmqQueue.layer(fresh.call()), batch, duration));
        Optional<String> pgmq = bench.pgmq();
        if (pgmq.isPresent()) {
            race.add(
                    "PGMQ",
                    Target.atLeast(size.overPgmq()),
                    Flows.contender(() -> PgmqQueue.real(pgmq.get(), Flows.CONNECTIONS), batch, duration));
        }
        return race.add(
                        "A plain `SKIP LOCKED` table",
                        size.overPlainTable() == null ? null : Target.atLeast(size.overPlainTable()),
                        Flows.contender(() -> new PlainTable(fresh.call()), batch, duration))
                .add(
                        "The ceiling: INSERT and DELETE",
                        Flows.contender(() -> new Ceiling(fresh.call()), batch, duration.dividedBy(3)));
    }
}
