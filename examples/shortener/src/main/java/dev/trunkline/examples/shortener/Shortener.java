package dev.trunkline.examples.shortener;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.zaxxer.hikari.HikariDataSource;
import dev.trunkline.Trunkline;
import java.io.IOException;
import java.sql.SQLException;

/** Puts the parts together, on an empty database. */
final class Shortener implements AutoCloseable {
    final HikariDataSource database = new HikariDataSource();
    final SafetyService safety = new SafetyService();
    final Trunkline trunkline;
    final Queues queues;
    final Http site;
    private final Http safetyServer = new Http(safety);
    private final Links links;

    Shortener(String databaseUrl, boolean durable) throws IOException, SQLException {
        database.setJdbcUrl(databaseUrl);
        try (var schema = Shortener.class.getResourceAsStream("/schema.sql");
                var connection = database.getConnection();
                var statement = connection.createStatement()) {
            statement.execute(new String(schema.readAllBytes(), UTF_8));
        }
        // On Ctrl-C this database goes too, so there is nothing to drain. Leave the option out in a real application.
        trunkline = Trunkline.open(database, options -> options.closeOnExit(false));
        queues = Queues.open(trunkline);
        links = new Links(database, queues.checks());
        site = new Http(new Site(links, queues.clicks(), durable));
    }

    Workers startWorkers() {
        return new Workers(queues, links, safetyServer.address());
    }

    /** The site first, so that Trunkline can store every click before the pool closes. */
    @Override
    public void close() {
        site.close();
        trunkline.close();
        safetyServer.close();
        database.close();
    }
}
