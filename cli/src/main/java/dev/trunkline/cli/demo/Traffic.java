package dev.trunkline.cli.demo;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofSeconds;

import dev.trunkline.MessageQueue;
import dev.trunkline.Trunkline;
import java.io.IOException;
import java.time.ZoneId;
import java.util.concurrent.ThreadLocalRandom;

/** The everyday work of a made-up shop, so that the dashboard has something to show after the scenes. */
final class Traffic {
    record Job(long order) {}

    private final MessageQueue<Job> mails;
    private final MessageQueue<Job> callbacks;
    private final MessageQueue<Job> exports;

    Traffic(Stage stage) {
        Trunkline trunkline = stage.trunkline;
        mails = trunkline.queue("mails", Job.class, settings -> settings.archiveFor(ofDays(1)));
        callbacks = trunkline.queue("callbacks", Job.class, settings -> settings.maxAttempts(3));
        exports = trunkline.queue("exports", Job.class);
        mails.subscribe("orders.*");
        trunkline.schedule("weekly-export", "0 3 * * MON", ZoneId.of("Europe/London"), exports, new Job(0));

        mails.worker().concurrency(8).gracePeriod(ofSeconds(0)).start(delivery -> pause(20, 120));
        exports.worker().concurrency(2).gracePeriod(ofSeconds(0)).start(delivery -> pause(4000, 9000));
        callbacks.worker().concurrency(4).gracePeriod(ofSeconds(0)).start(delivery -> {
            pause(50, 400);
            if (delivery.id() % 97 == 0) {
                throw new IOException("the shop of order " + delivery.body().order() + " has no callback URL");
            }
            if (ThreadLocalRandom.current().nextInt(4) == 0) {
                throw new IOException("HTTP 503 from the shop");
            }
        });
    }

    /** Exports come faster than they are done, so their queue falls behind. */
    void flowForever() throws InterruptedException {
        for (long order = 1; ; order++) {
            var job = new Job(order);
            mails.send(job);
            if (order % 4 == 0) {
                callbacks.send(job);
            }
            if (order % 30 == 0) {
                String tenant = "tenant-" + order % 7;
                exports.send(job, options -> options.key(tenant));
            }
            pause(5, 60 + (int) (40 * Math.sin(System.nanoTime() / 2e10)));
        }
    }

    private static void pause(int leastMillis, int mostMillis) throws InterruptedException {
        Thread.sleep(ThreadLocalRandom.current().nextInt(leastMillis, mostMillis));
    }
}
