package dev.trunkline.cli.messages;

import dev.trunkline.cli.Consent;
import dev.trunkline.cli.Failure;
import dev.trunkline.cli.Main;
import dev.trunkline.cli.QueueCommand;
import dev.trunkline.cli.QueueNames;
import dev.trunkline.cli.Report;
import dev.trunkline.cli.Words;
import dev.trunkline.internal.Database;
import dev.trunkline.internal.Sql;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "cancel",
        description = "Remove messages, and stop the handlers that hold them.",
        footerHeading = Main.EXAMPLES,
        footer = "  trunkline cancel emails 17 18")
public final class CancelCommand extends QueueCommand {
    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "ID",
            description = "The ids of ready, delayed, leased or waiting messages.")
    Set<Long> ids = new LinkedHashSet<>();

    @Mixin
    final Consent consent = new Consent();

    @Mixin
    final Report report = new Report();

    @Override
    protected void run(Database database) throws IOException {
        Ids.requireIn(
                database,
                "messages",
                QueueNames.stored(database, queue),
                ids,
                "ready, delayed, leased or waiting message");
        consent.require(shell(), "remove " + Words.count(ids.size(), "message") + " from " + queue);
        long removed = 0;
        // A commit for each, so that no lock is held while the next is waited for.
        for (long id : ids) {
            removed += database.value(new Sql("select trunkline.cancel(?, ?)", queue, id), Boolean.class) ? 1 : 0;
        }
        report.done(shell(), "removed", removed, "Cancelled " + Words.count(removed, "message") + ".");
        if (removed < ids.size()) {
            throw new Failure(Words.count(ids.size() - removed, "message") + " had ended in the meantime");
        }
    }
}
