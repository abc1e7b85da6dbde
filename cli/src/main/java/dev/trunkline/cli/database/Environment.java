package dev.trunkline.cli.database;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** The caller's variables. One that is blank counts as not set. */
record Environment(Map<String, String> variables, boolean hasHome) {
    /** For a URL that nothing of the caller's may change. */
    static final Environment NONE = new Environment(Map.of(), false);

    Environment(Map<String, String> variables) {
        this(variables, true);
    }

    Optional<String> get(String name) {
        return Optional.ofNullable(variables.get(name)).filter(value -> !value.isBlank());
    }

    /** The file of that name in the user's home, if there is one. */
    Optional<Path> homeFile(String name) {
        Path file = Path.of(get("HOME").orElse(System.getProperty("user.home")), name);
        return hasHome && Files.exists(file) ? Optional.of(file) : Optional.empty();
    }
}
