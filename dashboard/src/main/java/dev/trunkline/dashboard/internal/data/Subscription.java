package dev.trunkline.dashboard.internal.data;

import dev.trunkline.internal.db.Sql;
import java.util.List;

/** A pattern, and the queues that subscribe to it. */
public record Subscription(String pattern, List<String> queues) {
    public static List<Subscription> all(Store store) {
        return store.read(
                new Sql("""
                        select pattern, array_agg(queue order by lower(queue)) from trunkline.subscriptions
                         group by 1 order by 1"""),
                row -> new Subscription(
                        row.getString(1), List.of((String[]) row.getArray(2).getArray())));
    }
}
