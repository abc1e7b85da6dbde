package dev.trunkline.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.trunkline.cli.database.DatabaseUrl;
import dev.trunkline.embedded.Programs;
import dev.trunkline.embedded.TemporaryPostgres;
import dev.trunkline.internal.db.Database;
import dev.trunkline.internal.db.Sql;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyStore;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Connects with libpq's settings to a server that has TLS, and to the shared one, which has none. */
class PsqlConnectionTest {
    private static final String PASSWORD = "changeit";

    @TempDir
    static Path folder;

    private static TemporaryPostgres server;
    private static String plain;
    private static String secure;

    @BeforeAll
    static void startServer() throws Exception {
        makeCertificates();
        server = TemporaryPostgres.start(
                Programs.bundled(),
                "fsync = off",
                "ssl = on",
                "ssl_cert_file = '" + folder.resolve("server.crt") + "'",
                "ssl_key_file = '" + folder.resolve("server.key") + "'");
        secure = Postgres.inPsqlSpelling(server.url("postgres"));
        plain = Postgres.inPsqlSpelling(Postgres.newDatabase());
    }

    @AfterAll
    static void stopServer() {
        server.close();
    }

    /** The server's own, and as a stranger's one of the authorities that Java trusts. */
    private static void makeCertificates() throws Exception {
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        String arguments = "-genkeypair -alias a -keyalg EC -dname CN=test -ext san=ip:127.0.0.1 -keystore store"
                + " -J-XX:TieredStopAtLevel=1 -storepass " + PASSWORD;
        var command = new ProcessBuilder(keytool).directory(folder.toFile());
        command.command().addAll(List.of(arguments.split(" ", -1)));
        Cli.finish(command.start(), "").output();
        KeyStore store = KeyStore.getInstance(folder.resolve("store").toFile(), PASSWORD.toCharArray());
        writePem("server.crt", "CERTIFICATE", store.getCertificate("a").getEncoded());
        writePem(
                "server.key",
                "PRIVATE KEY",
                store.getKey("a", PASSWORD.toCharArray()).getEncoded());

        var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init((KeyStore) null);
        var authorities = (X509TrustManager) trust.getTrustManagers()[0];
        Files.createDirectories(folder.resolve("stranger/.postgresql"));
        writePem("stranger/.postgresql/root.crt", "CERTIFICATE", authorities.getAcceptedIssuers()[0].getEncoded());
    }

    private static void writePem(String name, String kind, byte[] content) throws IOException {
        Path file = Files.writeString(
                folder.resolve(name),
                "-----BEGIN %s-----\n%s\n-----END %s-----\n"
                        .formatted(kind, Base64.getMimeEncoder().encodeToString(content), kind));
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
    }

    /** ~ in the variable is the folder. */
    private static DatabaseUrl database(String url, String parameters, String variable) {
        Map<String, String> variables = new HashMap<>(Map.of("HOME", folder.toString()));
        if (variable != null) {
            String[] nameAndValue = variable.replace("~", folder.toString()).split("=", 2);
            variables.put(nameAndValue[0], nameAndValue[1]);
        }
        return DatabaseUrl.parse("--url", url + "?" + parameters, variables, line -> {});
    }

    private static String ask(DatabaseUrl database, String question) {
        try (HikariDataSource pool = database.connect()) {
            return new Database(pool).value(new Sql(question), String.class);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            channel_binding=require    | PGSSLMODE=require          | true
            sslmode=verify-full        | PGSSLROOTCERT=~/server.crt | true
            require_auth=scram-sha-256 | PGSSLMODE=disable          | false
            """)
    void connectionIsAsSafeAsWasAsked(String parameters, String variable, String tls) {
        String usesTls = "select ssl::text from pg_stat_ssl where pid = pg_backend_pid()";
        assertThat(ask(database(secure, parameters, variable), usesTls)).isEqualTo(tls);
    }

    @Test
    void commandDoesNotConnectWithoutTheChannelBindingThatWasAsked() {
        new Cli(plain + "?channel_binding=require").run("stats").isRefused(1, "Channel Binding is required");
    }

    /** With no pool, which sleeps for a second after a refusal. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            false | ''                 | PGSSLMODE=require        | does not support SSL
            false | ''                 | PGCHANNELBINDING=require | Channel Binding is required
            false | ''                 | PGREQUIREAUTH=md5        | not allowed by requireAuth
            false | ''                 | PGREQUIREAUTH=oauth      | authentication
            false | ''                 | PGGSSENCMODE=require     | GSS
            true  | sslmode=require    | HOME=~/stranger          | PKIX
            true  | sslrootcert=system |                          | PKIX
            """)
    void serverThatIsLessSafeIsRefused(boolean tls, String parameters, String variable, String message) {
        String jdbc = database(tls ? secure : plain, parameters, variable).jdbc();
        assertThatThrownBy(() -> Postgres.query(jdbc, "select 1")).hasMessageContaining(message);
    }

    @Test
    void variablesAloneNameTheDatabase() {
        var url = URI.create(plain);
        Map<String, String> variables = Map.of(
                "PGHOST", url.getHost(),
                "PGPORT", String.valueOf(url.getPort()),
                "PGDATABASE", url.getPath().substring(1),
                "PGUSER", "postgres",
                "PGPASSWORD", url.getUserInfo().substring("postgres:".length()),
                "PGAPPNAME", "nightly",
                "PGOPTIONS", "-c work_mem=7MB");
        DatabaseUrl database = DatabaseUrl.parse("--url", "postgres://", variables, line -> {});
        // Before it connects, so that a fault cannot send it to a default port.
        assertThat(database.jdbc())
                .startsWith("jdbc:postgresql://" + url.getHost() + ":" + url.getPort() + url.getPath() + "?");

        assertThat(ask(database, "select current_setting('application_name') || current_setting('work_mem')"))
                .isEqualTo("nightly7MB");
    }
}
