package dev.trunkline.cli;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decides which database a command works on. */
final class DatabaseChoice {
    private DatabaseChoice() {}

    static DatabaseUrl of(@Nullable String urlOption, Map<String, String> environment) {
        if (urlOption != null) {
            return DatabaseUrl.parse("--url", urlOption);
        }
        String variable = environment.getOrDefault("TRUNKLINE_URL", "");
        if (!variable.isBlank()) {
            return DatabaseUrl.parse("TRUNKLINE_URL", variable);
        }
        throw new IllegalArgumentException(
                "no database is named. Pass --url or set TRUNKLINE_URL, such as postgres://user@localhost/database.");
    }
}
