package dev.trunkline.cli.database;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Fills in what a psql URL leaves out, as libpq does, and spells the whole for the JDBC driver. */
final class DriverSettings {
    private final Environment environment;

    /** The first to name a parameter wins: the URL, then its service, then the variables. */
    private final Map<String, Setting> settings = new LinkedHashMap<>();

    private final Map<String, String> properties = new LinkedHashMap<>();

    private DriverSettings(Environment environment) {
        this.environment = environment;
    }

    static String jdbcUrl(Map<String, Setting> url, Environment environment) {
        var driver = new DriverSettings(environment);
        driver.gather(url);
        driver.translate();
        return driver.url();
    }

    private void gather(Map<String, Setting> url) {
        Map<String, Setting> variables = new LinkedHashMap<>();
        for (Parameter parameter : Parameter.ALL) {
            String variable = parameter.variable();
            if (variable != null) {
                environment
                        .get(variable)
                        .ifPresent(value -> variables.put(parameter.name(), new Setting(variable, value)));
            }
        }
        add(url);
        Setting service = url.getOrDefault("service", variables.get("service"));
        if (service != null) {
            add(ServiceFile.read(service, environment));
        }
        add(variables);
    }

    private void add(Map<String, Setting> source) {
        source.forEach(settings::putIfAbsent);
        // The driver's shorthand for verify-full, which a later source's sslmode must not weaken.
        Setting ssl = source.get("ssl");
        if (ssl != null && Boolean.parseBoolean(ssl.value())) {
            settings.putIfAbsent("sslmode", new Setting(ssl.origin(), "verify-full"));
        }
    }

    private void translate() {
        settings.forEach((name, setting) -> {
            Parameter parameter = Parameter.named(name).orElseGet(() -> new Parameter(name, null, name, null));
            String value = parameter.translated(setting);
            if (parameter.property() != null) {
                properties.putIfAbsent(parameter.property(), value);
            }
        });
        Setting timeout = settings.get("connect_timeout");
        if (timeout != null && !timeout.value().matches("\\d{1,6}")) {
            throw timeout.refusal("is not a number of seconds. Give one, or 0 for no limit.");
        }
        value("fallback_application_name").ifPresent(name -> properties.putIfAbsent("ApplicationName", name));
        Tls.followLibpq(properties, settings, environment);
    }

    private String url() {
        List<Server> servers = Server.listed(settings);
        String user = properties.computeIfAbsent("user", name -> System.getProperty("user.name"));
        String database = value("dbname").orElse(user);
        if (!properties.containsKey("password")) {
            storedPassword(servers, database, user).ifPresent(password -> properties.put("password", password));
        }
        return "jdbc:postgresql://" + servers.stream().map(Server::address).collect(joining(",")) + "/"
                + URLEncoder.encode(database, UTF_8) + "?"
                + properties.entrySet().stream()
                        .map(property -> property.getKey() + "=" + URLEncoder.encode(property.getValue(), UTF_8))
                        .collect(joining("&"));
    }

    private Optional<String> storedPassword(List<Server> servers, String database, String user) {
        return value("passfile")
                .map(Path::of)
                .or(() -> environment.homeFile(".pgpass"))
                .flatMap(file -> {
                    List<Optional<String>> passwords = servers.stream()
                            .map(server -> PasswordFile.find(file, server.host(), server.port(), database, user))
                            .distinct()
                            .toList();
                    if (passwords.size() > 1) {
                        throw new IllegalArgumentException(
                                file + " does not give every host the same password, and the JDBC"
                                        + " driver has one for all. Name one host, or set PGPASSWORD.");
                    }
                    return passwords.get(0);
                });
    }

    private Optional<String> value(String name) {
        return Optional.ofNullable(settings.get(name)).map(Setting::value);
    }
}
