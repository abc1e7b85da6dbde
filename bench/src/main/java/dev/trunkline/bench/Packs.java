package dev.trunkline.bench;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.trunkline.Delivery;
import dev.trunkline.MessageQueue;
import dev.trunkline.QueueSettings;
import dev.trunkline.Sent;
import dev.trunkline.Trunkline;
import dev.trunkline.bench.Figure.Target;
import dev.trunkline.internal.Schema;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Send, claim and acknowledge at full speed, on a packed queue and on a plain one. */
final class Packs implements Scenario {
    private static final int BATCH = 1000;

    @Override
    public String name() {
        return "packs";
    }

    @Override
    public List<Figure> run(Bench bench) throws Exception {
        List<Integer> plainSizes = bench.size(List.of(100, BATCH, 3000), List.of(100));
        int batch = bench.size(BATCH, 100);
        List<Bench.Contender<Double>> contenders = new ArrayList<>();
        contenders.add(warmUp -> SqlFlow.rate(bench, Schema.script(), "{\"packed\": true}", batch));
        contenders.add(warmUp -> SqlFlow.rate(bench, Schema.script(), "{}", batch));
        contenders.add(warmUp -> fromJava(bench, true, batch));
        plainSizes.forEach(size -> contenders.add(warmUp -> fromJava(bench, false, size)));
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

    private static double fromJava(Bench bench, boolean packed, int batch) throws Exception {
        try (Database database = bench.newDatabase(SqlFlow.CLIENTS + 1);
                Trunkline trunkline = Trunkline.open(database.pool())) {
            MessageQueue<Body> queue =
                    trunkline.queue(SqlFlow.QUEUE.name(), Body.class, packed ? QueueSettings::packed : settings -> {});
            database.execute("checkpoint");
            var tally = new Tally();
            double rate = Clients.run(
                            SqlFlow.CLIENTS,
                            bench.size(ofSeconds(4), ofMillis(100)),
                            () -> cycle(queue, tally, batch, batch))
                    .rate();
            while (queue.stats().ready() > 0) {
                cycle(queue, tally, 0, batch);
            }
            tally.requireEachDoneOnce();
            SqlFlow.QUEUE.requireLeft(database, 0, 0);
            return rate;
        }
    }

    private static int cycle(MessageQueue<Body> queue, Tally tally, int send, int claim) throws InterruptedException {
        tally.sent(queue.sendBatch(Collections.nCopies(send, Body.SAMPLE)).stream()
                .mapToLong(Sent::id)
                .toArray());
        List<Delivery<Body>> received = queue.receive(claim, Duration.ZERO);
        Tally.requireCount("messages acknowledged", received.size(), queue.ack(received));
        tally.done(received.stream().mapToLong(Delivery::id).toArray());
        return received.size();
    }
}
