package dev.trunkline.dashboard.internal.data;

import dev.trunkline.internal.db.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A row of {@code doctor}. In its advice, a command stands between backticks. */
public record Finding(
        boolean isProblem,
        String text,
        String advice,
        String kind,
        @Nullable String queue) {
    private static final Set<String> OF_HEALTH = Set.of("failing", "no_worker", "backlog", "paused");

    static List<Finding> all(Store store) {
        return store.readSlowly(new Sql("select * from trunkline.doctor()"), Finding::read);
    }

    /** Those that say how these queues are doing. */
    public static List<Finding> ofHealth(Store store, List<String> queues) {
        return store.read(
                new Sql("select f.* from unnest(?::text[]) name, trunkline._findings_of(name) f", (Object)
                        queues.toArray(String[]::new)),
                Finding::read);
    }

    boolean isOfHealth() {
        return OF_HEALTH.contains(kind);
    }

    private static Finding read(ResultSet row) throws SQLException {
        return new Finding(
                row.getString("severity").equals("problem"),
                row.getString("finding"),
                row.getString("advice"),
                row.getString("kind"),
                row.getString("queue"));
    }
}
