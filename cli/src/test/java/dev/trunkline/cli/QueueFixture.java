package dev.trunkline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test a new queue in one shared database. In commands and SQL, Q stands for its name. */
abstract class QueueFixture {
    private static final AtomicInteger QUEUES = new AtomicInteger();
    static Cli cli;

    final String queue = "queue-" + QUEUES.incrementAndGet();

    @BeforeAll
    static synchronized void makeDatabase() throws Exception {
        if (cli == null) {
            cli = new Cli(Postgres.newDatabase());
        }
    }

    @BeforeEach
    void createQueue() {
        assertThat(run("create Q").output()).isEmpty();
    }

    Cli.Result run(String command) {
        return cli.run(words(command));
    }

    String[] words(String command) {
        return named(command).split(" ", -1);
    }

    String named(String text) {
        return text.replaceAll("\\bQ\\b", queue);
    }

    void execute(String sql) throws SQLException {
        Postgres.execute(cli.url(), named(sql));
    }

    String query(String sql) throws SQLException {
        return Postgres.query(cli.url(), named(sql));
    }

    int stored() throws SQLException {
        return Integer.parseInt(query("select count(*) from trunkline.messages where queue = 'Q'"));
    }

    /** Of the live messages, in order. */
    List<String> bodies() throws SQLException {
        return query("select coalesce(string_agg(body::text, e'\\n' order by id), '') from trunkline.messages"
                        + " where queue = 'Q'")
                .lines()
                .toList();
    }

    /** Makes dead letters of all ready messages, each with the error "failed on" and its body. */
    void failAll() throws SQLException {
        execute("select trunkline.fail('Q', id, token, 'failed on ' || (body #>> '{}'), permanent => true)"
                + " from trunkline.receive('Q', 1000)");
    }
}
