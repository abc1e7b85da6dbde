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
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which database a command works on: the one that is named, or else the local PostgreSQL. */
public final class DatabaseChoice {
    private DatabaseChoice() {}

    /** {@code talk} is told what the user should know. */
    public static DatabaseUrl of(@Nullable String urlOption, Map<String, String> variables, Consumer<String> talk) {
        if (urlOption != null) {
            return DatabaseUrl.parse("--url", urlOption, variables, talk);
        }
        var environment = new Environment(variables);
        Optional<String> url = environment.get("TRUNKLINE_URL");
        if (url.isPresent()) {
            return DatabaseUrl.parse("TRUNKLINE_URL", url.get(), variables, talk);
        }
        Stream.of("PGHOST", "PGHOSTADDR", "PGDATABASE", "PGSERVICE")
                .filter(name -> environment.get(name).isPresent())
                .findFirst()
                .ifPresent(name -> talk.accept("Using the local PostgreSQL, although " + name + " is set. For psql's"
                        + " database, set TRUNKLINE_URL=postgres:// or pass --url postgres://"));
        return DatabaseUrl.local(startLocal(variables));
    }

    /** Returns its URL, password and all. */
    public static String startLocal(Map<String, String> variables) {
        try {
            return local(new Environment(variables)).start();
        } catch (IOException | InterruptedException e) {
            throw failure("start", e);
        }
    }

    /** Returns false if it was not running. */
    public static boolean stopLocal(Map<String, String> variables) {
        try {
            return local(new Environment(variables)).stop();
        } catch (IOException | InterruptedException e) {
            throw failure("stop", e);
        }
    }

    private static LocalPostgres local(Environment environment) {
        String dataFolder =
                System.getProperty("os.name").startsWith("Mac") ? "Library/Application Support" : ".local/share";
        Path home = environment
                .get("TRUNKLINE_HOME")
                .map(Path::of)
                .or(() -> environment.get("XDG_DATA_HOME").map(data -> Path.of(data, "trunkline")))
                .or(() -> environment.get("HOME").map(user -> Path.of(user, dataFolder, "trunkline")))
                .orElseThrow(() -> new IllegalArgumentException("no database is named, and HOME is not set. Pass --url"
                        + " or set TRUNKLINE_URL, or set TRUNKLINE_HOME to a folder for a local PostgreSQL."));
        Programs installed = environment
                .get("TRUNKLINE_PG_BIN")
                .map(folder -> new Programs(Path.of(folder)))
                .orElse(null);
        return new LocalPostgres(home.resolve("postgres"), installed, System.err::println);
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
