package dev.trunkline.internal.schema;

import dev.trunkline.internal.runtime.Resources;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The text of {@code migrate.sql}, with its parameters set and each {@code \\ir} line replaced by the file that it names.
 *
 * @param from the version that the database has, or 0 for a first install
 * @param addsPgmq whether to install the {@code pgmq} schema. One that is there is always upgraded
 */
public record MigrationScript(int from, boolean addsPgmq) {
    private static final Pattern INCLUDE = Pattern.compile("(?m)^ *\\\\ir (\\S+)$");

    /** For psql and migration tools. While it is blocked it keeps trying, for ten minutes. */
    public String printed() {
        return text(false);
    }

    /** While it is blocked it soon returns with a warning, so that the caller can try again in a new transaction. */
    String forOneTry() {
        return text(true);
    }

    static String file(String path) {
        return Resources.read(MigrationScript.class, "sql/" + path);
    }

    private String text(boolean callerRetries) {
        return withIncludes(
                "",
                file("migrate.sql")
                        .replace(":version", String.valueOf(Schema.VERSION))
                        .replace(":from", String.valueOf(from))
                        .replace(":adds_pgmq", String.valueOf(addsPgmq))
                        .replace(":caller_retries", String.valueOf(callerRetries)));
    }

    private String withIncludes(String folder, String text) {
        return INCLUDE.matcher(text).replaceAll(include -> {
            String path = folder + include.group(1);
            return Matcher.quoteReplacement(
                    isNeeded(path)
                            ? withIncludes(path.substring(0, path.lastIndexOf('/') + 1), file(path))
                            : "null;  -- this script has no use for " + path);
        });
    }

    private boolean isNeeded(String path) {
        return switch (path) {
            case "pgmq/pgmq.sql" -> addsPgmq || from > 0;
            case "pgmq/steps/1.sql", "pgmq/leftovers.sql" -> addsPgmq;
            case "hold_calls.sql" -> from > 0;
            default -> !path.startsWith("steps/") || Integer.parseInt(path.replaceAll("\\D", "")) > from;
        };
    }
}
