package dev.trunkline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatabaseUrlTest {
    private static String url;
    private static String address;

    @BeforeAll
    static void makeDatabase() throws Exception {
        url = Postgres.newDatabase();
        address = url.replaceFirst(".*//(.*)\\?.*", "$1");
        new Cli(url).run("create", "any").output();
    }

    @Test
    void commandWithNoUrlSaysHowToGiveOne() {
        new Cli("").run("stats").isRefused(2, "--url", "TRUNKLINE_URL");
    }

    @Test
    void optionWinsOverTheVariableBeforeOrAfterTheCommand() {
        assertThat(new Cli("nonsense").run("stats", "--url", url).output()).startsWith("QUEUE");
        assertThat(new Cli("nonsense").run("--url", url, "stats").output()).startsWith("QUEUE");
    }

    @Test
    void passwordIsReadAsPsqlReadsIt() throws Exception {
        Postgres.execute(url, "create role ada superuser login password 'a+b&c=d:e@f/ë'");
        var cli = new Cli("postgresql://ada:a+b&c=d:e%40f%2F%C3%AB@" + address + "?sslmode=disable");
        assertThat(cli.run("stats").output()).startsWith("QUEUE");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            stats --url postgres://postgres:hunter2@HERE                         | 1 | password authentication failed
            stats --url jdbc:postgresql://HERE?user=postgres&password=hunter2    | 1 | password authentication failed
            stats --url postgres://postgres:hun@hunter2@HERE                     | 2 | write @ as %40
            stats --url postgres://postgres:hunter2/x@HERE                       | 2 | not a PostgreSQL URL
            stats --url postgres://postgres:hunter2%@HERE                        | 2 | not a PostgreSQL URL
            stats --url jdbc:postgresql://postgres:hunter2@HERE                  | 2 | not a PostgreSQL URL
            stats --url mysql://root:hunter2@HERE                                | 2 | not a PostgreSQL URL
            stats --ulr postgres://postgres:hunter2@HERE                         | 2 | Unknown option
            stats postgres://postgres:hunter2@HERE                               | 1 | postgres:***@
            migrate jdbc:postgresql://HERE?password=hunter2                      | 2 | password=***
            """)
    void noErrorShowsThePassword(String command, int exitCode, String message) {
        Cli.Result result = new Cli(url).run(command.replace("HERE", address).split(" "));
        result.isRefused(exitCode, message);
        assertThat(result.err()).doesNotContain("hunter2");
    }

    @Test
    void driverDoesNotLogAUrlThatItCannotParse(@TempDir Path folder) throws Exception {
        String bad = "jdbc:postgresql://" + address + "/extra?password=hunter2";
        Cli.Result result =
                Cli.finish(Cli.process(folder, "stats", "--url", bad).start(), "");
        result.isRefused(2, "not a PostgreSQL URL");
        assertThat(result.err()).doesNotContain("hunter2");
    }

    @Test
    void serverThatIsDownIsNamed() throws Exception {
        try (var notListening = new Socket()) {
            notListening.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            String server = "127.0.0.1:" + notListening.getLocalPort();
            new Cli("postgres://" + server + "/shop?connectTimeout=2")
                    .run("stats")
                    .isRefused(1, "cannot connect to " + server);
        }
    }
}
