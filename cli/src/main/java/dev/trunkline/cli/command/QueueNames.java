package dev.trunkline.cli.command;

import com.zaxxer.hikari.HikariDataSource;
import dev.trunkline.TrunklineException;
import dev.trunkline.cli.shell.Failure;
import dev.trunkline.internal.check.Json;
import dev.trunkline.internal.db.Database;
import dev.trunkline.internal.db.Sql;
import dev.trunkline.internal.store.QueueStore;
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
    public static String stored(QueueStore store, String typed) {
        return store.findQueue(typed, "{}").orElseThrow(() -> new Failure(unknown(store, typed)));
    }

    /** The database's complaint about an unknown queue, with advice for the command line. */
    static String withAdvice(String complaint, Subcommand command) {
        Matcher unknown = UNKNOWN.matcher(complaint);
        if (!unknown.lookingAt()) {
            return complaint;
        }
        try (HikariDataSource pool = command.connect()) {
            return unknown(new QueueStore(new Database(pool)), Json.standard().read(unknown.group(1), String.class));
        } catch (Failure e) {
            return complaint;
        }
    }

    private static String unknown(QueueStore store, String typed) {
        return "queue \"" + typed + "\" does not exist. "
                + names(store).stream()
                        .filter(name -> distance(typed, name) <= Math.max(1, name.length() / 3))
                        .min(Comparator.comparingInt(name -> distance(typed, name)))
                        .map(name -> "Did you mean \"" + name + "\"?")
                        .orElse("List the queues with `trunkline stats`, or make it with `trunkline create`.");
    }

    private static List<String> names(QueueStore store) {
        try {
            return store.database()
                    .list(new Sql("select queue from trunkline.queues order by queue"), row -> row.getString(1));
        } catch (TrunklineException roleMayNotRead) {
            return List.of();
        }
    }

    private static int distance(String one, String other) {
        return Levenshtein.distance(one.toLowerCase(Locale.ROOT), other.toLowerCase(Locale.ROOT));
    }
}
