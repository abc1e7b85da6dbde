package dev.trunkline.cli.database;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes a URL in psql's spelling apart, into connection parameters by their names. */
final class PsqlUrl {
    // Not java.net.URI, which refuses several hosts, and a host with an underscore.
    private static final Pattern URL =
            Pattern.compile("postgres(?:ql)?://(?:(?<user>[^:/@]*)(?::(?<password>[^/@]*))?@)?"
                    + "(?<hosts>[^/?@]*)/?(?<dbname>[^?@]*)(?:\\?(?<parameters>[^@]*))?");
    private static final Pattern HOST = Pattern.compile("(?:\\[(?<ipv6>[^\\]]+)]|(?<name>[^:]*))(?::(?<port>.*))?");
    private static final Pattern STRAY_PERCENT = Pattern.compile("%(?!\\p{XDigit}{2})");

    private final String source;
    private final Map<String, Setting> settings = new LinkedHashMap<>();

    private PsqlUrl(String source) {
        this.source = source;
    }

    /** Empty if it is not such a URL. {@code source} is where the user gave it. */
    static Optional<Map<String, Setting>> parse(String source, String url) {
        Matcher parts = URL.matcher(url);
        if (!parts.matches() || STRAY_PERCENT.matcher(url).find()) {
            return Optional.empty();
        }
        var parsed = new PsqlUrl(source);
        List.of("user", "password", "dbname").forEach(name -> parsed.put(name, parts.group(name)));
        parsed.readHosts(parts.group("hosts"));
        parsed.readParameters(requireNonNullElse(parts.group("parameters"), ""));
        return Optional.of(parsed.settings);
    }

    private void readHosts(String addresses) {
        List<String> hosts = new ArrayList<>();
        List<String> ports = new ArrayList<>();
        for (String address : addresses.split(",", -1)) {
            Matcher host = HOST.matcher(address);
            hosts.add(host.matches() ? requireNonNullElse(host.group("ipv6"), host.group("name")) : address);
            ports.add(host.matches() ? requireNonNullElse(host.group("port"), "") : "");
        }
        put("host", String.join(",", hosts));
        put("port", String.join(",", ports));
    }

    private void readParameters(String query) {
        String previous = "";
        for (String parameter : query.split("&", -1)) {
            String[] nameAndValue = parameter.split("=", 2);
            String name = decoded(nameAndValue[0]);
            if (parameter.isEmpty()) {
                continue;
            }
            if (!Parameter.isKnown(name)) {
                // After a password, the name may be the rest of it.
                throw previous.endsWith("password")
                        ? new IllegalArgumentException(source + " has an unknown parameter after " + previous
                                + ". Remove it, or in a password write & as %26.")
                        : Parameter.unknown(name + " in " + source);
            }
            // A bare name, such as ssl, is a switch.
            put(name, nameAndValue.length == 2 ? nameAndValue[1] : "true");
            previous = name;
        }
    }

    private void put(String name, @Nullable String encoded) {
        if (encoded != null && !encoded.isEmpty()) {
            settings.put(name, new Setting(name + " in " + source, decoded(encoded)));
        }
    }

    /** To psql a plus is a plus. */
    private static String decoded(String text) {
        return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    }
}
