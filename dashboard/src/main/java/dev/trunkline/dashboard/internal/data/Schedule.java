package dev.trunkline.dashboard.internal.data;

import dev.trunkline.internal.db.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** It has a cron expression and a zone, or else {@code every}. */
public record Schedule(
        String name,
        String queue,
        @Nullable String cron,
        @Nullable String zone,
        Duration every,
        Instant nextAt,
        @Nullable Instant lastAt,
        String preview) {

    public static List<Schedule> all(Store store) {
        return store.read(
                new Sql("""
                        select schedule, queue, cron, zone, date_part('epoch', every) as every, next_at, last_at,
                               left(body::text, 200) as preview
                          from trunkline.schedules order by schedule"""),
                row -> new Schedule(
                        row.getString("schedule"),
                        row.getString("queue"),
                        row.getString("cron"),
                        row.getString("zone"),
                        Store.seconds(row.getDouble("every")),
                        Sql.instant(row, "next_at"),
                        Store.instantOrNull(row, "last_at"),
                        row.getString("preview")));
    }
}
