package dev.trunkline.bench;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.trunkline.Delivery;
import dev.trunkline.MessageQueue;
import dev.trunkline.QueueSettings;
import dev.trunkline.Sent;
import dev.trunkline.Trunkline;
import dev.trunkline.bench.Figure.Target;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Send, claim and acknowledge at full speed, on a packed queue and on a plain one. */
final class Packs implements Scenario {
    private static final int CLIENTS = 4;
    private static final int BATCH = 1000;
    private static final SqlQueue QUEUE = new SqlQueue("flow");

    /** Sends so many messages, then claims and acknowledges up to that many. */
    private interface Cycle {
        int run(Database database, MessageQueue<Body> queue, Tally tally, int send, int claim) throws Exception;
    }

    @Override
    public String name() {
        return "packs";
    }

    @Override
    public List<Figure> run(Bench bench) throws Exception {
        List<Integer> plainSizes = bench.size(List.of(100, BATCH, 3000), List.of(100));
        int batch = bench.size(BATCH, 100);
        List<Bench.Contender<Double>> contenders = new ArrayList<>();
        contenders.add(warmUp -> measure(bench, true, batch, Packs::fromSql));
        contenders.add(warmUp -> measure(bench, false, batch, Packs::fromSql));
        contenders.add(warmUp -> measure(bench, true, batch, Packs::fromJava));
        plainSizes.forEach(size -> contenders.add(warmUp -> measure(bench, false, size, Packs::fromJava)));
        List<Measure> rates = bench.interleave(ofSeconds(8), 3, contenders).stream()
                .map(rounds -> Measure.median(rounds, "messages/s"))
                .toList();

        List<Measure> plain = rates.subList(3, rates.size());
        Measure best = Collections.max(plain, Comparator.comparingDouble(Measure::value));
        return List.of(
                Figure.ratio(
                        "Packed from Java, in batches of " + Measure.number(batch),
                        rates.get(2),
                        "plain, at its best size of " + Measure.number(plainSizes.get(plain.indexOf(best))),
                        best,
                        Target.atLeast(5)),
                Figure.ratio(
                        "Packed from SQL, in batches of " + Measure.number(batch),
                        rates.get(0),
                        "plain",
                        rates.get(1),
                        Target.atLeast(3)));
    }

    private static double measure(Bench bench, boolean packed, int batch, Cycle cycle) throws Exception {
        try (Database database = bench.newDatabase(CLIENTS + 1);
                Trunkline trunkline = Trunkline.open(database.pool())) {
            MessageQueue<Body> queue =
                    trunkline.queue(QUEUE.name(), Body.class, packed ? QueueSettings::packed : settings -> {});
            database.execute("checkpoint");
            var tally = new Tally();
            double rate = Clients.run(
                            CLIENTS,
                            bench.size(ofSeconds(4), ofMillis(100)),
                            () -> cycle.run(database, queue, tally, batch, batch))
                    .rate();
            while (queue.stats().ready() > 0) {
                cycle.run(database, queue, tally, 0, batch);
            }
            tally.requireEachDoneOnce();
            QUEUE.requireLeft(database, 0, 0);
            return rate;
        }
    }

    private static int fromSql(Database database, MessageQueue<Body> queue, Tally tally, int send, int claim)
            throws SQLException {
        return QUEUE.cycle(database, tally, send, claim);
    }

    private static int fromJava(Database database, MessageQueue<Body> queue, Tally tally, int send, int claim)
            throws InterruptedException {
        tally.sent(queue.sendBatch(Collections.nCopies(send, Body.SAMPLE)).stream()
                .mapToLong(Sent::id)
                .toArray());
        List<Delivery<Body>> received = queue.receive(claim, Duration.ZERO);
        Tally.requireCount("messages acknowledged", received.size(), queue.ack(received));
        tally.done(received.stream().mapToLong(Delivery::id).toArray());
        return received.size();
    }
}
