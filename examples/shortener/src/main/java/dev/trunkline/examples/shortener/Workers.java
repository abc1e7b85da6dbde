package dev.trunkline.examples.shortener;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.trunkline.Batch;
import dev.trunkline.Worker;
import dev.trunkline.examples.shortener.Queues.Check;
import dev.trunkline.examples.shortener.Queues.Click;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What happens after the visitor has had an answer. */
final class Workers implements AutoCloseable {
    private final HttpClient http = HttpClient.newHttpClient();
    private final Links links;
    private final URI safetyService;
    private final List<Worker> running;

    Workers(Queues queues, Links links, URI safetyService) {
        this.links = links;
        this.safetyService = safetyService;
        running = List.of(
                queues.clicks().worker().batches(5_000, ofMillis(500)).startInTransaction(Workers::count),
                queues.checks().worker().concurrency(4).start(delivery -> check(delivery.body())),
                queues.reports().worker().startInTransaction((tx, delivery) -> report(tx)));
    }

    /** One UPDATE for each link. They commit with the acknowledgement, so a click counts exactly once. */
    private static void count(Connection tx, Batch<Click> batch) throws SQLException {
        // Sorted, so that two workers cannot deadlock.
        Map<String, Long> clicksByCode = new TreeMap<>();
        batch.bodies().forEach(click -> clicksByCode.merge(click.code(), 1L, Long::sum));
        try (var update =
                tx.prepareStatement("update links set clicks = clicks + ?, updates = updates + 1 where code = ?")) {
            for (var link : clicksByCode.entrySet()) {
                update.setLong(1, link.getValue());
                update.setString(2, link.getKey());
                update.addBatch();
            }
            update.executeBatch();
        }
    }

    /** Holds no connection while it waits. To throw is to retry: the queue sees to the backoff and the rate limit. */
    private void check(Check check) throws IOException, InterruptedException, SQLException {
        HttpRequest question = HttpRequest.newBuilder(safetyService)
                .timeout(ofSeconds(10))
                .POST(BodyPublishers.ofString(check.url()))
                .build();
        HttpResponse<String> verdict = http.send(question, BodyHandlers.ofString());
        if (verdict.statusCode() != 200) {
            throw new IOException("the safety service answered " + verdict.statusCode());
        }
        links.judge(check.code(), verdict.body().strip().equals("safe"));
    }

    private static void report(Connection tx) throws SQLException {
        try (var statement = tx.createStatement()) {
            statement.execute("""
                    insert into reports (code, clicks)
                    select code, clicks - (select coalesce(sum(r.clicks), 0) from reports r where r.code = links.code)
                      from links""");
        }
    }

    @Override
    public void close() {
        running.forEach(Worker::close);
    }
}
