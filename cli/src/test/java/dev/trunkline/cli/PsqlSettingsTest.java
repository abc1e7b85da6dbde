package dev.trunkline.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.trunkline.cli.database.DatabaseUrl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the driver is told for a URL and libpq's variables. Nothing here connects: {@link PsqlConnectionTest} does. */
class PsqlSettingsTest {
    @TempDir
    static Path home;

    private final List<String> said = new ArrayList<>();

    @BeforeAll
    static void writeFiles() throws IOException {
        Files.writeString(home.resolve(".pgpass"), """
                # host:port:database:user:password
                one:5432:shop:ada:a\\:b\\\\c\r
                one:*:*:ada:any
                two:*:*:ada:other
                \\:\\:1:*:*:*:six
                """);
        Files.writeString(home.resolve("passwords"), "*:*:*:*:named");
        Files.writeString(home.resolve(".pg_service.conf"), """
                [shop]
                # The primary
                host=db
                dbname=shop
                channel_binding=require

                [odd]
                password hunter2
                """);
        Files.createDirectories(home.resolve("revoking/.postgresql/root.crl"));
    }

    /** The variables are NAME=value, with spaces between them. ~ is the home. */
    private String jdbc(String url, String variables) {
        Map<String, String> environment = new HashMap<>(Map.of("HOME", home.toString()));
        for (String variable : variables.replace("~", home.toString()).split(" ", -1)) {
            String[] nameAndValue = variable.split("=", 2);
            environment.put(nameAndValue[0], nameAndValue[nameAndValue.length - 1]);
        }
        return DatabaseUrl.parse("--url", url, environment, said::add).jdbc();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                  | PGHOST=h PGPORT=7 PGDATABASE=d PGUSER=u PGPASSWORD=p+& | h:7/d?user=u&password=p%2B%26
            u:p@h:7/d                           | PGHOST=/x PGPORT=x PGDATABASE=x PGUSER=x PGPASSWORD=x  | h:7/d?user=u&password=p
            u@                                  | PGHOST= PGSSLMODE=        | localhost:5432/u?user=u
            u@h/d                               | PGPORT=7                  | h:7/d?user=u
            u@                                  | PGHOSTADDR=::2            | [::2]:5432/u?user=u
            u@a:7,[::2],c_c/my%20d+             | PGPORT=8                  | a:7,[::2]:5432,c_c:5432/my+d%2B?user=u
            x@x/x?host=a,b&port=7&dbname=d&user=u | ''                      | a:7,b:7/d?user=u
            u@h/d?sslmode=disable               | PGSSLMODE=require         | h:5432/d?user=u&sslmode=disable
            u@h/d                               | PGREQUIRESSL=1            | h:5432/d?user=u&sslmode=require
            u@h/d?ssl=true                      | PGSSLMODE=disable         | h:5432/d?user=u&ssl=true&sslmode=verify-full
            u@h/d?ssl&sslmode=require           | ''                        | h:5432/d?user=u&ssl=true&sslmode=require
            u@h/d?channelBinding=require        | PGCHANNELBINDING=disable  | h:5432/d?user=u&channelBinding=require
            u@h/d?prepareThreshold=0&           | PGCONNECT_TIMEOUT=3       | h:5432/d?user=u&prepareThreshold=0&connectTimeout=3
            u@h/d?target_session_attrs=read-write | PGCLIENTENCODING=UTF8   | h:5432/d?user=u&targetServerType=primary
            u@h/d?keepalives=1&keepalives_idle=9 | ''                       | h:5432/d?user=u&tcpKeepAlive=true
            u@?service=shop                     | PGHOST=x PGPORT=7         | db:7/shop?user=u&channelBinding=require
            u@h                                 | PGSERVICE=shop            | h:5432/shop?user=u&channelBinding=require
            ada@one/shop                        | ''                        | one:5432/shop?user=ada&password=a%3Ab%5Cc
            ada@one:7,one:8/shop                | ''                        | one:7,one:8/shop?user=ada&password=any
            ada@[::1]/shop                      | ''                        | [::1]:5432/shop?user=ada&password=six
            ada@one/shop                        | PGPASSFILE=~/passwords    | one:5432/shop?user=ada&password=named
            ada@one/shop                        | PGPASSWORD=p              | one:5432/shop?user=ada&password=p
            """)
    void urlIsCompletedAsPsqlCompletesIt(String url, String variables, String expected) {
        assertThat(jdbc("postgres://" + url, variables)).isEqualTo("jdbc:postgresql://" + expected);
        assertThat(said).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            h/d?sslmod=require                     | ''                   | sslmod in --url is not a parameter
            h/d?oauth_client_secret=hunter2        | ''                   | oauth_client_secret in --url is not a parameter
            h/d?password=a&hunter2=b               | ''                   | write & as %26
            ada:hunter2                            | ''                   | port in --url is not a port
            h/d                                    | PGSSLMODE=hunter2    | PGSSLMODE has a value that cannot be honoured
            h/d                                    | PGSSLCRL=list        | PGSSLCRL cannot be honoured
            h/d?sslmode=verify-full                | HOME=~/revoking      | root.crl cannot be honoured
            h/d?ssl_min_protocol_version=TLSv1.3   | ''                   | ssl_min_protocol_version in --url has a value
            h/d                                    | PGSSLCERTMODE=require | PGSSLCERTMODE has a value
            h/d?sslmode=require                    | PGSSLROOTCERT=system | PGSSLROOTCERT is system, which needs
            h/d?sslnegotiation=direct              | ''                   | needs an sslmode of require
            /d                                     | PGHOST=/run/x        | PGHOST names a Unix socket
            %2Frun%2Fx/d                           | ''                   | host in --url names a Unix socket
            /d                                     | PGHOST=h/d?ssl=false | PGHOST is not a host
            h/d                                    | PGHOSTADDR=::2       | PGHOSTADDR cannot be honoured beside a host
            h/d                                    | PGPORT=7,8           | PGPORT is not a port
            h/d                                    | PGCONNECT_TIMEOUT=5s | PGCONNECT_TIMEOUT is not a number
            h/d                                    | PGSERVICE=none       | PGSERVICE names a service that is not defined
            ?service=odd                           | ''                   | line 8 of
            ada@one,two/shop                       | ''                   | does not give every host the same password
            """)
    void whatCannotBeHonouredIsRefusedByName(String url, String variables, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> jdbc("postgres://" + url, variables))
                .withMessageContaining(message)
                .withMessageNotContaining("hunter2");
    }

    @Test
    void jdbcUrlIsLeftAsItIsWithAWarningOfEachSafeguardThatItIgnores() {
        String url = "jdbc:postgresql://h/d?sslmode=require&channel_binding=require";
        assertThat(jdbc(url, "PGUSER=u PGPORT=7 PGSSLMODE=require PGSSLCRL=list"))
                .isEqualTo(url);
        assertThat(said).singleElement().asString().contains("ignores channel_binding and PGSSLCRL.");
    }
}
