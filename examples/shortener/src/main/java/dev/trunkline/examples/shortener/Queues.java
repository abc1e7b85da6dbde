package dev.trunkline.examples.shortener;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.time.ZoneOffset.UTC;

import dev.trunkline.MessageQueue;
import dev.trunkline.Schedule;
import dev.trunkline.Trunkline;

/** All that the site and the workers know of each other. */
record Queues(MessageQueue<Click> clicks, MessageQueue<Check> checks, MessageQueue<Report> reports, Schedule weekly) {
    static final int CHECKS_PER_SECOND = 10;

    record Click(String code) {}

    record Check(String code, String url) {}

    record Report() {}

    static Queues open(Trunkline trunkline) {
        var clicks = trunkline.queue("clicks", Click.class);
        var checks = trunkline.queue(
                "checks",
                Check.class,
                settings -> settings.rateLimit(CHECKS_PER_SECOND, ofSeconds(1))
                        .backoff(ofMillis(200), ofSeconds(2)) // Short, for the tour. A real service deserves minutes.
                        .unlimitedAttempts()); // However long the service is down, no link stays unchecked.
        var reports = trunkline.queue("reports", Report.class);
        Schedule weekly = trunkline.schedule("weekly-report", "0 3 * * MON", UTC, reports, new Report());
        return new Queues(clicks, checks, reports, weekly);
    }
}
