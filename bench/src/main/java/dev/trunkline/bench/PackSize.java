package dev.trunkline.bench;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.trunkline.bench.contenders.JavaFlow;
import dev.trunkline.bench.report.Figure;
import dev.trunkline.bench.report.Measure;
import dev.trunkline.bench.rig.Bench;
import dev.trunkline.bench.rig.Clients;
import dev.trunkline.bench.rig.Tally;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** Whether batches stay whole when many senders draw ids at once. */
final class PackSize implements Scenario {
    private static final int SENDERS = 8;

    @Override
    public String name() {
        return "pack-size";
    }

    @Override
    public List<Figure> run(Bench bench) throws Exception {
        List<Figure> figures = new ArrayList<>();
        for (int batch : bench.size(List.of(1_000, 100), List.of(100))) {
            figures.add(Figure.fact(
                    String.format(Locale.ROOT, "The mean pack, with %d senders of batches of %,d", SENDERS, batch),
                    Measure.of(meanPack(bench, batch), "messages").toString()));
        }
        return figures;
    }

    private static double meanPack(Bench bench, int batch) throws Exception {
        try (var flow = new JavaFlow(bench.newDatabase(SENDERS + 2))) {
            var senders = new Clients(Collections.nCopies(SENDERS, () -> flow.send(batch).length));
            try (senders) {
                senders.measure(bench.size(ofSeconds(3), ofMillis(100)), null);
            }
            Tally.requireCount("messages stored", senders.messages(), flow.depth());
            return flow.database()
                    .value(Double.class, "select sum(members)::float8 / count(*) from trunkline._message");
        }
    }
}
