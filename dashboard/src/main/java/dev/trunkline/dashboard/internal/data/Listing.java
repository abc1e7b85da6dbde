package dev.trunkline.dashboard.internal.data;

import dev.trunkline.internal.db.Sql;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One page of messages.
 *
 * @param next the place to go on from, or null at the end of the list
 * @param timedOut the page is short because the time was up
 */
public record Listing(List<Row> rows, @Nullable String next, boolean timedOut) {
    private static final int PAGE = 50;

    /** {@code since} is when it came into its state, or for a delayed message when it is due. */
    public record Row(
            String place,
            boolean matches,
            long id,
            State state,
            int attempt,
            @Nullable String key,
            @Nullable String preview,
            @Nullable String error,
            @Nullable String holder,
            Instant since) {}

    public static Listing page(Store store, Search search) {
        return read(store, search, PAGE);
    }

    static Listing read(Store store, Search search, int size) {
        List<Row> rows = store.read(
                new Sql(
                        """
                        select place::text as after, *
                          from trunkline._browse(?, ?, ?, ?, ?, ?::trunkline._place, ?, ?::interval)""",
                        search.queue(),
                        search.state().word(),
                        search.key(),
                        search.bodyText(),
                        search.error(),
                        search.after(),
                        size + 1,
                        search.budget()),
                row -> new Row(
                        row.getString("after"),
                        row.getBoolean("matches"),
                        row.getLong("id"),
                        State.named(row.getString("state")),
                        row.getInt("attempt"),
                        row.getString("key"),
                        row.getString("preview"),
                        row.getString("error"),
                        row.getString("holder"),
                        Sql.instant(row, "since")));
        if (rows.size() > size) {
            return new Listing(rows.subList(0, size), rows.get(size - 1).place(), false);
        }
        int last = rows.size() - 1;
        return last < 0 || rows.get(last).matches()
                ? new Listing(rows, null, false)
                : new Listing(rows.subList(0, last), rows.get(last).place(), true);
    }
}
