package dev.trunkline.cli;

import com.zaxxer.hikari.HikariDataSource;
import dev.trunkline.TrunklineException;
import dev.trunkline.internal.Database;
import dev.trunkline.internal.Json;
import dev.trunkline.internal.Sql;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jline.utils.Levenshtein;

/** From the name that was typed to the queue that was meant. */
public final class QueueNames {
    private static final Pattern UNKNOWN = Pattern.compile("queue (\".*\") does not exist");

    private QueueNames() {}

    /** The name as the views spell it. Fails if there is no such queue. */
    public static String stored(Database database, String typed) {
        String name =
                database.value(new Sql("select coalesce(trunkline._queue_with(?, '{}'), '')", typed), String.class);
        if (name.isEmpty()) {
            throw new Failure(unknown(database, typed));
        }
        return name;
    }

    /** The database's complaint about an unknown queue, with advice for the command line. */
    static String withAdvice(String complaint, Subcommand command) {
        Matcher unknown = UNKNOWN.matcher(complaint);
        if (!unknown.lookingAt()) {
            return complaint;
        }
        try (HikariDataSource pool = command.connect()) {
            return unknown(new Database(pool), Json.standard().read(unknown.group(1), String.class));
        } catch (Failure e) {
            return complaint;
        }
    }

    private static String unknown(Database database, String typed) {
        return "queue \"" + typed + "\" does not exist. "
                + names(database).stream()
                        .filter(name -> distance(typed, name) <= Math.max(1, name.length() / 3))
                        .min(Comparator.comparingInt(name -> distance(typed, name)))
                        .map(name -> "Did you mean \"" + name + "\"?")
                        .orElse("List the queues with `trunkline stats`, or make it with `trunkline create`.");
    }

    private static List<String> names(Database database) {
        try {
            return database.list(new Sql("select queue from trunkline.queues order by queue"), row -> row.getString(1));
        } catch (TrunklineException roleMayNotRead) {
            return List.of();
        }
    }

    private static int distance(String one, String other) {
        return Levenshtein.distance(one.toLowerCase(Locale.ROOT), other.toLowerCase(Locale.ROOT));
    }
}
