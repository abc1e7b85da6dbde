package dev.trunkline.cli.database;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.postgresql.ssl.DefaultJavaSSLFactory;

/** The rules of TLS that libpq has and the driver lacks. Without them the driver would check less than psql does. */
final class Tls {
    private Tls() {}

    /** Changes the driver's properties. {@code settings} are what they were made from. */
    static void followLibpq(Map<String, String> properties, Map<String, Setting> settings, Environment environment) {
        Setting root = settings.get("sslrootcert");
        if (root != null && root.value().equals("system")) {
            trustJavasAuthorities(properties, root);
        } else {
            useHomeFiles(properties, environment);
        }
        String mode = properties.getOrDefault("sslmode", "prefer");
        if (mode.equals("require") && hasRootCertificate(properties)) {
            mode = "verify-ca";
            properties.put("sslmode", mode);
        }
        Optional<Path> revoked = environment.homeFile(".postgresql/root.crl");
        if (mode.startsWith("verify") && revoked.isPresent()) {
            throw new IllegalArgumentException(revoked.get() + " cannot be honoured: the JDBC driver reads no list of"
                    + " revoked certificates. To connect without it, give a jdbc: URL.");
        }
        Setting negotiation = settings.get("sslnegotiation");
        if (negotiation != null && negotiation.value().equals("direct") && !mode.matches("require|verify.*")) {
            throw negotiation.refusal("is direct, which needs an sslmode of require or more. Give one.");
        }
    }

    private static void trustJavasAuthorities(Map<String, String> properties, Setting root) {
        properties.remove("sslrootcert");
        properties.putIfAbsent("sslfactory", DefaultJavaSSLFactory.class.getName());
        if (!properties.computeIfAbsent("sslmode", name -> "verify-full").equals("verify-full")) {
            throw root.refusal("is system, which needs the sslmode verify-full. Give that, or no sslmode.");
        }
        if (properties.containsKey("sslcert")) {
            throw root.refusal("is system, which cannot be honoured beside sslcert. Name a file of root certificates.");
        }
    }

    private static void useHomeFiles(Map<String, String> properties, Environment environment) {
        Map.of("sslrootcert", "root.crt", "sslcert", "postgresql.crt")
                .forEach((property, name) -> environment
                        .homeFile(".postgresql/" + name)
                        .ifPresent(file -> properties.putIfAbsent(property, file.toString())));
        environment
                .homeFile(".postgresql/postgresql.pk8")
                .or(() -> environment.homeFile(".postgresql/postgresql.key"))
                .ifPresent(file -> properties.putIfAbsent("sslkey", file.toString()));
    }

    private static boolean hasRootCertificate(Map<String, String> properties) {
        String file = properties.get("sslrootcert");
        return file != null && Files.exists(Path.of(file));
    }
}
