package dev.trunkline.process;

import static java.time.Duration.ofMillis;

import com.zaxxer.hikari.HikariDataSource;
import dev.trunkline.Trunkline;
import dev.trunkline.internal.db.Sql;

/** A worker that folds clicks into counts, for {@link KillTest}. Its argument is a URL. */
public final class ClickProgram {
    private ClickProgram() {}

    public static void main(String[] arguments) {
        var pool = new HikariDataSource();
        pool.setJdbcUrl(arguments[0]);
        pool.setMinimumIdle(0);
        Trunkline.open(pool)
                .queue("jobs", Integer.class)
                .worker()
                .concurrency(2)
                .batches(3000, ofMillis(50))
                .startInTransaction((tx, batch) -> {
                    new Sql("""
                    insert into clicks select link, count(*) from unnest(?) link group by link order by link
                    on conflict (link) do update set count = clicks.count + excluded.count""", (Object) batch.bodies().toArray(Integer[]::new)).execute(tx);
                    System.out.println("folded");
                });
    }
}
