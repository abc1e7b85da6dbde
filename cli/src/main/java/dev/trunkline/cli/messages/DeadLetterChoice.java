package dev.trunkline.cli.messages;

import dev.trunkline.cli.QueueCommand;
import dev.trunkline.cli.QueueNames;
import dev.trunkline.cli.Report;
import dev.trunkline.internal.Database;
import dev.trunkline.internal.Sql;
import java.util.LinkedHashSet;
import java.util.Set;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command for some or all of a queue's dead letters. */
abstract class DeadLetterChoice extends QueueCommand {
    @Parameters(index = "1..*", paramLabel = "ID", description = "The ids that dead lists.")
    Set<Long> ids = new LinkedHashSet<>();

    @Option(names = "--all", description = "Every dead letter of the queue.")
    boolean all;

    @Mixin
    final Report report = new Report();

    /** How many are chosen. An id that is no dead letter's stops the command before it changes anything. */
    final long count(Database database) {
        if (all != ids.isEmpty()) {
            throw new IllegalArgumentException("give either the ids of dead letters, or --all");
        }
        String name = QueueNames.stored(database, queue);
        if (all) {
            return database.value(
                    new Sql("select count(*) from trunkline.dead_letters where queue = ?", name), Long.class);
        }
        Ids.requireIn(database, "dead_letters", name, ids, "dead letter");
        return ids.size();
    }

    /** Calls the SQL function of that name, or its twin for all dead letters, and returns its count. */
    final long apply(Database database, String function) {
        Sql call = all
                ? new Sql("select trunkline." + function + "_all(?)", queue)
                : new Sql("select trunkline." + function + "(?, ?)", queue, Sql.longs(ids));
        return database.value(call, Long.class);
    }
}
