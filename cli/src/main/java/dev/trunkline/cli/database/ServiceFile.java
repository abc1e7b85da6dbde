package dev.trunkline.cli.database;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** libpq's {@code pg_service.conf}. The driver's own reader rejects a service that has one of libpq's parameters. */
final class ServiceFile {
    private ServiceFile() {}

    static Map<String, Setting> read(Setting service, Environment environment) {
        String heading = "[" + service.value() + "]";
        return Stream.of(
                        environment
                                .get("PGSERVICEFILE")
                                .map(Path::of)
                                .or(() -> environment.homeFile(".pg_service.conf")),
                        environment
                                .get("PGSYSCONFDIR")
                                .map(folder -> Path.of(folder, "pg_service.conf"))
                                .filter(Files::exists))
                .flatMap(Optional::stream)
                .flatMap(file -> section(file, heading).stream())
                .findFirst()
                .orElseThrow(() -> service.refusal("names a service that is not defined. Add it to ~/.pg_service.conf,"
                        + " or name its file in PGSERVICEFILE."));
    }

    private static Optional<Map<String, Setting>> section(Path file, String heading) {
        List<String> lines;
        try {
            lines = Files.readAllLines(file).stream().map(String::strip).toList();
        } catch (IOException e) {
            throw new IllegalArgumentException("the service file " + file + " cannot be read: " + e, e);
        }
        if (!lines.contains(heading)) {
            return Optional.empty();
        }
        Map<String, Setting> settings = new LinkedHashMap<>();
        for (int at = lines.indexOf(heading) + 1;
                at < lines.size() && !lines.get(at).startsWith("[");
                at++) {
            String line = lines.get(at);
            if (line.isEmpty() || line.startsWith("#")) {
                continue;
            }
            String[] nameAndValue = line.split("=", 2);
            if (nameAndValue.length < 2 || !Parameter.isKnown(nameAndValue[0])) {
                throw Parameter.unknown("line " + (at + 1) + " of " + file);
            }
            if (!nameAndValue[1].isEmpty()) {
                settings.putIfAbsent(nameAndValue[0], new Setting(nameAndValue[0] + " in " + file, nameAndValue[1]));
            }
        }
        return Optional.of(settings);
    }
}
