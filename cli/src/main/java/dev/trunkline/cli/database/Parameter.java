package dev.trunkline.cli.database;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGProperty;

/**
 * One of libpq's connection parameters, and what it means to the JDBC driver.
 *
 * @param property the driver's name for it, or null if the driver is not told
 * @param values each value that can be honoured with the driver's word for it, or null for any
 */
record Parameter(
        String name,
        @Nullable String variable,
        @Nullable String property,
        @Nullable Map<String, String> values) {

    static final List<Parameter> ALL = List.of(
            // DriverSettings reads these itself.
            any("host", "PGHOST", null),
            any("hostaddr", "PGHOSTADDR", null),
            any("port", "PGPORT", null),
            any("dbname", "PGDATABASE", null),
            any("passfile", "PGPASSFILE", null),
            any("service", "PGSERVICE", null),
            any("fallback_application_name", null, null),
            // The driver has these too.
            any("user", "PGUSER", "user"),
            any("password", "PGPASSWORD", "password"),
            any("options", "PGOPTIONS", "options"),
            any("application_name", "PGAPPNAME", "ApplicationName"),
            any("connect_timeout", "PGCONNECT_TIMEOUT", "connectTimeout"),
            any("require_auth", "PGREQUIREAUTH", "requireAuth"),
            any("sslrootcert", "PGSSLROOTCERT", "sslrootcert"),
            any("sslcert", "PGSSLCERT", "sslcert"),
            any("sslkey", "PGSSLKEY", "sslkey"),
            any("sslpassword", null, "sslpassword"),
            any("krbsrvname", "PGKRBSRVNAME", "kerberosServerName"),
            oneOf("sslmode", "PGSSLMODE", "sslmode", "disable allow prefer require verify-ca verify-full"),
            oneOf("requiressl", "PGREQUIRESSL", "sslmode", "0=prefer 1=require"),
            oneOf("sslnegotiation", "PGSSLNEGOTIATION", "sslNegotiation", "postgres direct"),
            oneOf("channel_binding", "PGCHANNELBINDING", "channelBinding", "disable prefer require"),
            oneOf("gssencmode", "PGGSSENCMODE", "gssEncMode", "disable allow prefer require"),
            oneOf("gsslib", "PGGSSLIB", "gsslib", "auto gssapi sspi"),
            oneOf("keepalives", null, "tcpKeepAlive", "0=false 1=true"),
            oneOf("load_balance_hosts", "PGLOADBALANCEHOSTS", "loadBalanceHosts", "disable=false random=true"),
            oneOf(
                    "target_session_attrs",
                    "PGTARGETSESSIONATTRS",
                    "targetServerType",
                    "any primary read-write=primary standby=secondary read-only=secondary"
                            + " prefer-standby=preferSecondary"),
            // The driver has no choice in these, and does what the values say.
            oneOf("client_encoding", "PGCLIENTENCODING", null, "auto utf8 utf-8 unicode"),
            oneOf("sslcertmode", "PGSSLCERTMODE", null, "allow"),
            oneOf("sslsni", "PGSSLSNI", null, "1"),
            oneOf("ssl_min_protocol_version", "PGSSLMINPROTOCOLVERSION", null, "tlsv1 tlsv1.1 tlsv1.2"),
            oneOf("ssl_max_protocol_version", "PGSSLMAXPROTOCOLVERSION", null, "tlsv1.3"),
            oneOf("min_protocol_version", "PGMINPROTOCOLVERSION", null, "3.0"),
            oneOf("max_protocol_version", "PGMAXPROTOCOLVERSION", null, "3.0 3.2 latest"),
            oneOf("gssdelegation", "PGGSSDELEGATION", null, "0"),
            refused("sslcrl", "PGSSLCRL"),
            refused("sslcrldir", "PGSSLCRLDIR"),
            refused("replication", null),
            // libpq too ignores these where the system or the kind of socket lacks them.
            any("keepalives_idle", null, null),
            any("keepalives_interval", null, null),
            any("keepalives_count", null, null),
            any("tcp_user_timeout", null, null),
            any("sslcompression", "PGSSLCOMPRESSION", null),
            any("requirepeer", "PGREQUIREPEER", null));

    static Optional<Parameter> named(String name) {
        return ALL.stream().filter(parameter -> parameter.name.equals(name)).findAny();
    }

    /** Whether it is libpq's or the driver's. */
    static boolean isKnown(String name) {
        return named(name).isPresent() || PGProperty.forName(name) != null;
    }

    static IllegalArgumentException unknown(String origin) {
        return new IllegalArgumentException(
                origin + " is not a parameter that Trunkline can honour. Check its spelling, or remove it.");
    }

    /** Whether ignoring it could leave a connection less safe than was asked. */
    boolean protects() {
        return name.matches("ssl(mode|rootcert|crl.*|_min.*)|require(ssl|_auth)|channel_binding|gssencmode");
    }

    /** As the driver spells it. */
    String translated(Setting given) {
        if (values == null) {
            return given.value();
        }
        String value = values.get(given.value().toLowerCase(Locale.ROOT));
        if (value == null) {
            throw given.refusal(
                    values.isEmpty()
                            ? "cannot be honoured: the JDBC driver has no such setting. Remove it to connect without."
                            : "has a value that cannot be honoured. Give " + String.join(" or ", values.keySet())
                                    + ", or remove it.");
        }
        return value;
    }

    private static Parameter any(String name, @Nullable String variable, @Nullable String property) {
        return new Parameter(name, variable, property, null);
    }

    /** Each choice is a word that the driver shares, or {@code libpq's=driver's}. */
    private static Parameter oneOf(String name, @Nullable String variable, @Nullable String property, String choices) {
        Map<String, String> values = new LinkedHashMap<>();
        for (String choice : choices.split(" ", -1)) {
            String[] words = choice.split("=", 2);
            values.put(words[0], words[words.length - 1]);
        }
        return new Parameter(name, variable, property, values);
    }

    private static Parameter refused(String name, @Nullable String variable) {
        return new Parameter(name, variable, null, Map.of());
    }
}
