package dev.trunkline.bench;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import java.time.Duration;

/** Clients that each repeat a send, a claim and an acknowledgement through the SQL functions, and check the count. */
final class SqlFlow {
    static final int CLIENTS = 4;
    static final SqlQueue QUEUE = new SqlQueue("flow");

    private SqlFlow() {}

    static Clients.Result run(Database database, int batch, Duration duration) throws Exception {
        var tally = new Tally();
        Clients.Result result = Clients.run(CLIENTS, duration, () -> QUEUE.cycle(database, tally, batch, batch));
        // A claim that races another can come back short, and so leave a few behind.
        int left;
        do {
            left = QUEUE.cycle(database, tally, 0, batch);
        } while (left > 0);
        tally.requireEachDoneOnce();
        QUEUE.requireLeft(database, 0, 0);
        return result;
    }

    /** In a fresh database, with this script as its schema, and a queue with these settings. */
    static double rate(Bench bench, String schema, String settings, int batch) throws Exception {
        try (Database database = bench.newDatabase(CLIENTS)) {
            database.runScript(schema);
            database.execute("select trunkline.create_queue(?, ?::jsonb)", QUEUE.name(), settings);
            database.execute("select trunkline.maintain()");
            database.execute("checkpoint");
            return run(database, batch, bench.size(ofSeconds(4), ofMillis(100))).rate();
        }
    }
}
