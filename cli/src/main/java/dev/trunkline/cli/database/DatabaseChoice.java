package dev.trunkline.cli.database;

import dev.trunkline.cli.shell.Failure;
import dev.trunkline.embedded.LocalPostgres;
import dev.trunkline.embedded.Programs;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides which database a command works on: the one that is named, or else the local PostgreSQL. */
public final class DatabaseChoice {
    private DatabaseChoice() {}

    public static DatabaseUrl of(@Nullable String urlOption, Map<String, String> environment) {
        if (urlOption != null) {
            return DatabaseUrl.parse("--url", urlOption);
        }
        return variable(environment, "TRUNKLINE_URL")
                .map(url -> DatabaseUrl.parse("TRUNKLINE_URL", url))
                .orElseGet(() -> DatabaseUrl.local(startLocal(environment)));
    }

    /** Returns its URL, password and all. */
    public static String startLocal(Map<String, String> environment) {
        try {
            return local(environment).start();
        } catch (IOException | InterruptedException e) {
            throw failure("start", e);
        }
    }

    /** Returns false if it was not running. */
    public static boolean stopLocal(Map<String, String> environment) {
        try {
            return local(environment).stop();
        } catch (IOException | InterruptedException e) {
            throw failure("stop", e);
        }
    }

    private static LocalPostgres local(Map<String, String> environment) {
        String dataFolder =
                System.getProperty("os.name").startsWith("Mac") ? "Library/Application Support" : ".local/share";
        Path home = variable(environment, "TRUNKLINE_HOME")
                .map(Path::of)
                .or(() -> variable(environment, "XDG_DATA_HOME").map(data -> Path.of(data, "trunkline")))
                .or(() -> variable(environment, "HOME").map(user -> Path.of(user, dataFolder, "trunkline")))
                .orElseThrow(() -> new IllegalArgumentException("no database is named, and HOME is not set. Pass --url"
                        + " or set TRUNKLINE_URL, or set TRUNKLINE_HOME to a folder for a local PostgreSQL."));
        Programs installed = variable(environment, "TRUNKLINE_PG_BIN")
                .map(folder -> new Programs(Path.of(folder)))
                .orElse(null);
        return new LocalPostgres(home.resolve("postgres"), installed, System.err::println);
    }

    private static Optional<String> variable(Map<String, String> environment, String name) {
        return Optional.ofNullable(environment.get(name)).filter(value -> !value.isBlank());
    }

    private static Failure failure(String action, Exception cause) {
        String reason = cause instanceof FileSystemException refused
                ? refused.getFile() + " cannot be used ("
                        + Objects.requireNonNullElse(
                                refused.getReason(), refused.getClass().getSimpleName())
                        + "). TRUNKLINE_HOME must be a folder that you may write."
                : cause.getMessage();
        return new Failure("the local PostgreSQL cannot " + action + ": " + reason);
    }
}
