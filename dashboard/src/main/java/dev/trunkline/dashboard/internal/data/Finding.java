package dev.trunkline.dashboard.internal.data;

import dev.trunkline.internal.db.Sql;
import java.util.List;

/** A row of {@code doctor}. */
public record Finding(boolean isProblem, String text, String advice) {
    public static List<Finding> all(Store store) {
        return store.read(
                new Sql("select * from trunkline.doctor()"),
                row -> new Finding(
                        row.getString("severity").equals("problem"),
                        row.getString("finding"),
                        row.getString("advice")));
    }
}
