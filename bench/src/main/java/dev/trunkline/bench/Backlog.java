package dev.trunkline.bench;

import static java.time.Duration.ofDays;

import dev.trunkline.Trunkline;
import dev.trunkline.bench.report.Figure;
import dev.trunkline.bench.report.Figure.Target;
import dev.trunkline.bench.report.Measure;
import dev.trunkline.bench.rig.Bench;
import dev.trunkline.bench.rig.Body;
import dev.trunkline.bench.rig.Database;
import dev.trunkline.bench.rig.SqlQueue;
import dev.trunkline.bench.rig.SqlQueue.Claim;
import dev.trunkline.bench.rig.Tally;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** What a claim costs, and whether a worker fits into a small heap, when millions of messages are ready or delayed. */
final class Backlog implements Scenario {
    private static final SqlQueue QUEUE = new SqlQueue("backlog");

    /** How many messages a queue holds, each in a row of its own. */
    private record Depth(int ready, int delayed) {}

    @Override
    public String name() {
        return "backlog";
    }

    @Override
    public List<Figure> run(Bench bench) throws Exception {
        int many = bench.size(10_000_000, 20_000);
        int few = bench.size(10_000, 1_000);
        List<Figure> figures = new ArrayList<>();
        figures.addAll(compare(bench, new Depth(many, 0), new Depth(few, 0)));
        // Beside the delayed messages, each side has the same few ready ones to claim.
        figures.addAll(compare(bench, new Depth(few, many), new Depth(few, few)));
        return figures;
    }

    private static List<Figure> compare(Bench bench, Depth deep, Depth shallow) throws Exception {
        int claims = bench.size(300, 20);
        int jobs = bench.size(30_000, 200);
        try (Database large = bench.newDatabase(2);
                Database small = bench.newDatabase(2)) {
            bench.progress("  filling with " + label(deep));
            fill(large, deep);
            fill(small, shallow);
            List<List<Double>> micros = bench.interleave(
                    9, List.of(warmUp -> claimMicros(large, claims), warmUp -> claimMicros(small, claims)));
            QUEUE.requireLeft(small, shallow.ready(), shallow.delayed());

            bench.progress("  a worker in a small heap");
            QUEUE.fill(large, jobs, null);
            Optional<SmallHeapWorker.Result> worked = SmallHeapWorker.run(large.url(), QUEUE.name(), jobs);
            if (worked.isPresent()) {
                QUEUE.requireLeft(large, deep.ready() + jobs - worked.get().handled(), deep.delayed());
            }
            return List.of(
                    Figure.ratio(
                            "A claim with " + label(deep),
                            Measure.median(micros.get(0), "us"),
                            label(shallow),
                            Measure.median(micros.get(1), "us"),
                            Target.atMost(1.5)),
                    Figure.outcome(
                            "A worker with " + label(deep),
                            worked.map(Object::toString).orElse("out of memory"),
                            "runs in a " + SmallHeapWorker.HEAP_MB + " MB heap",
                            worked.isPresent()));
        }
    }

    private static String label(Depth depth) {
        return depth.delayed() > 0
                ? String.format(Locale.ROOT, "%,d delayed", depth.delayed())
                : String.format(Locale.ROOT, "%,d ready", depth.ready());
    }

    private static void fill(Database database, Depth depth) throws SQLException {
        try (Trunkline trunkline = Trunkline.open(database.pool())) {
            trunkline.queue(QUEUE.name(), Body.class);
        }
        QUEUE.fill(database, depth.delayed(), ofDays(1));
        QUEUE.fill(database, depth.ready(), null);
        database.settle();
    }

    /** The mean time to claim one message. Each is acknowledged and replaced, so that the depth stays as it is. */
    private static double claimMicros(Database database, int claims) throws SQLException {
        long nanos = 0;
        try (Connection tx = database.pool().getConnection()) {
            // The commit is left out of the time: its flush costs the same at any depth, and would hide a difference.
            tx.setAutoCommit(false);
            for (int i = 0; i < claims; i++) {
                long started = System.nanoTime();
                Claim claim = QUEUE.claim(tx, 1);
                nanos += System.nanoTime() - started;
                tx.commit();
                Tally.requireCount("messages claimed", 1, claim.ids().length);
                QUEUE.ack(tx, claim);
                QUEUE.send(tx, 1);
                tx.commit();
            }
        }
        return nanos / 1e3 / claims;
    }
}
