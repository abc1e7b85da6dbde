package dev.trunkline.dashboard.internal.data;

import dev.trunkline.internal.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Everything that the dashboard can change, each through a public SQL function. */
public final class Changes {
    private static final int BATCH = 2_000;
    private static final Duration TIME_FOR_A_GROUP = Duration.ofSeconds(20);

    /** What becomes of dead letters. */
    public enum Fate {
        REDRIVE("select trunkline.redrive(?, ?)"),
        DISCARD("select trunkline.discard(?, ?)");

        private final String statement;

        Fate(String statement) {
            this.statement = statement;
        }
    }

    /** Of the dead letters that were {@code tried}, so many are {@code done}. Unless finished, there may be more. */
    public record Outcome(long tried, long done, boolean finished) {}

    private final Store store;

    public Changes(Store store) {
        this.store = store;
    }

    public void pause(String queue) {
        store.change(new Sql("select trunkline.pause(?)::text", queue), String.class);
    }

    public void resume(String queue) {
        store.change(new Sql("select trunkline.resume(?)::text", queue), String.class);
    }

    /** An empty value stands for null. */
    public void configure(String queue, Map<String, String> settings) {
        ObjectNode json = JsonMapper.shared().createObjectNode();
        settings.forEach((name, value) -> json.put(name, value.isEmpty() ? null : value));
        store.change(new Sql("select trunkline.create_queue(?, ?::jsonb)::text", queue, json.toString()), String.class);
    }

    public boolean cancel(String queue, long id) {
        return store.change(new Sql("select trunkline.cancel(?, ?)", queue, id), Boolean.class);
    }

    public boolean runNow(String queue, long id) {
        return store.change(new Sql("select trunkline.run_now(?, ?)", queue, id), Boolean.class);
    }

    public long replay(String queue, long id) {
        return store.change(new Sql("select trunkline.replay(?, ?)", queue, new long[] {id}), Long.class);
    }

    public long replay(String queue, Instant since, Instant until) {
        return store.change(
                new Sql("select trunkline.replay_range(?, ?::timestamptz, ?::timestamptz)", queue, since, until),
                Long.class);
    }

    public Outcome settleDead(String queue, long id, Fate fate) {
        return new Outcome(1, settle(queue, new long[] {id}, fate), true);
    }

    /** In batches, each its own commit. Those that died after the page was {@code seen} stay. */
    public Outcome settleDeadGroup(String queue, String error, Instant seen, Fate fate) {
        long deadline = System.nanoTime() + TIME_FOR_A_GROUP.toNanos();
        var search = new Search(queue, State.DEAD, null, null, error, null, true);
        long tried = 0;
        long done = 0;
        do {
            Listing batch = Listing.read(store, search, BATCH);
            long[] ids = batch.rows().stream()
                    .filter(row -> !row.since().isAfter(seen))
                    .mapToLong(Listing.Row::id)
                    .toArray();
            tried += ids.length;
            done += settle(queue, ids, fate);
            search = search.from(batch.next(), true);
        } while (search.after() != null && System.nanoTime() - deadline < 0);
        return new Outcome(tried, done, search.after() == null);
    }

    private long settle(String queue, long[] ids, Fate fate) {
        return store.change(new Sql(fate.statement, queue, ids), Long.class);
    }
}
