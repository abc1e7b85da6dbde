package dev.trunkline.bench;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.trunkline.bench.contenders.Flows;
import dev.trunkline.bench.contenders.JavaFlow;
import dev.trunkline.bench.contenders.PgmqQueue;
import dev.trunkline.bench.contenders.RabbitQueue;
import dev.trunkline.bench.contenders.RedisStream;
import dev.trunkline.bench.report.Comparison;
import dev.trunkline.bench.report.Figure.Target;
import dev.trunkline.bench.rig.Bench;
import dev.trunkline.bench.rig.RabbitServer;
import dev.trunkline.bench.rig.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Send, claim and acknowledge at full speed from Java, beside PGMQ and the brokers. */
final class Packs implements Scenario {
    @Override
    public String name() {
        return "packs";
    }

    @Override
    public List<Comparison> run(Bench bench) throws Exception {
        int batch = bench.size(1_000, 100);
        Duration duration = bench.size(ofSeconds(8), ofMillis(100));
        var race = new Race()
                .add(
                        "Trunkline, from Java",
                        Flows.contender(
                                () -> new JavaFlow(bench.newDatabaseBesidePgmq(Flows.CONNECTIONS)), batch, duration));
        Optional<String> pgmq = bench.pgmq();
        if (pgmq.isPresent()) {
            for (int size : List.of(batch, 3 * batch)) {
                race.add(
                        String.format(Locale.ROOT, "PGMQ, batches of %,d", size),
                        size == batch ? Target.atLeast(7) : null,
                        Flows.contender(() -> PgmqQueue.real(pgmq.get(), Flows.CONNECTIONS), size, duration));
            }
        }
        Optional<RabbitServer> rabbitMq = bench.brokers().rabbitMq();
        if (rabbitMq.isPresent()) {
            for (String type : List.of("classic", "quorum")) {
                race.add(
                        "RabbitMQ, " + type + " queue",
                        Target.atLeast(1),
                        Flows.contender(() -> new RabbitQueue(rabbitMq.get(), type, batch), batch, duration));
            }
        }
        Optional<RedisServer> redis = bench.brokers().redis();
        if (redis.isPresent()) {
            race.add(
                    "Redis Streams",
                    Target.atLeast(1),
                    Flows.contender(() -> new RedisStream(redis.get()), batch, duration));
        }
        return List.of(race.run(bench, "A firehose", "messages/s", ofSeconds(5)));
    }
}
