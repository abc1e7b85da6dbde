package dev.trunkline.cli;

import com.zaxxer.hikari.HikariDataSource;
import dev.trunkline.internal.Database;
import dev.trunkline.internal.Schema;
import dev.trunkline.internal.Sql;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "stats", description = "Count the messages in each state.")
final class StatsCommand extends Subcommand {
    private static final String STATS = """
            select *, row_to_json(s)::text as json
              from (select queue, ready, delayed, leased, waiting, dead,
                           round(extract(epoch from oldest_ready_age), 3) as oldest_ready_seconds
                      from trunkline.stats(?)) s""";
    private static final List<String> HEADINGS =
            List.of("QUEUE", "READY", "DELAYED", "LEASED", "WAITING", "DEAD", "OLDEST READY");

    @Parameters(arity = "0..1", paramLabel = "QUEUE", description = "One queue. By default, all of them.")
    @Nullable
    String queue;

    @Option(names = "--json", description = "Print a line of JSON for each queue, in place of the table.")
    boolean json;

    @Override
    void run() {
        try (HikariDataSource pool = connect()) {
            var database = new Database(pool);
            Schema.check(database);
            var stats = new Sql(STATS, queue);
            List<String> lines = json
                    ? database.list(stats, row -> row.getString("json"))
                    : Table.lines(HEADINGS, database.list(stats, StatsCommand::cells));
            lines.forEach(shell().out()::println);
        }
    }

    private static List<String> cells(ResultSet row) throws SQLException {
        List<String> cells = new ArrayList<>();
        for (String column : List.of("queue", "ready", "delayed", "leased", "waiting", "dead")) {
            cells.add(row.getString(column));
        }
        BigDecimal age = row.getBigDecimal("oldest_ready_seconds");
        cells.add(age == null ? "-" : Durations.format(Duration.ofSeconds(age.longValue())));
        return cells;
    }
}
