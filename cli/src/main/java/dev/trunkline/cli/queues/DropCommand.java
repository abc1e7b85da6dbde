package dev.trunkline.cli.queues;

import dev.trunkline.cli.command.Consent;
import dev.trunkline.cli.command.QueueCommand;
import dev.trunkline.cli.command.Subcommand;
import dev.trunkline.cli.text.Words;
import dev.trunkline.internal.db.Sql;
import dev.trunkline.internal.store.QueueStore;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.StringJoiner;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "drop",
        description = "Remove a queue, with all that belongs to it.",
        footerHeading = Subcommand.EXAMPLES,
        footer = {"  trunkline drop emails", "  trunkline drop emails --yes"})
public final class DropCommand extends QueueCommand {
    private static final String CONTENTS = """
            select ready + delayed + leased + waiting as message, dead as "dead letter",
                   (select count(*) from trunkline.archived x where x.queue = s.queue) as "archived message",
                   (select count(*) from trunkline.schedules x where x.queue = s.queue) as schedule,
                   (select count(*) from trunkline.subscriptions x where x.queue = s.queue) as subscription
              from trunkline.stats(?) s""";

    @Mixin
    final Consent consent = new Consent();

    @Override
    protected void run(QueueStore store) throws IOException {
        String contents = store.database()
                .list(new Sql(CONTENTS, queue), DropCommand::inWords)
                .get(0);
        String what = "queue " + queue + " (" + contents + ")";
        consent.require(shell(), "remove " + what);
        store.dropQueue(queue);
        shell().say("Removed " + what + ".");
    }

    private static String inWords(ResultSet counts) throws SQLException {
        var words = new StringJoiner(", ").setEmptyValue("empty");
        for (String noun : List.of("message", "dead letter", "archived message", "schedule", "subscription")) {
            if (counts.getLong(noun) > 0) {
                words.add(Words.count(counts.getLong(noun), noun));
            }
        }
        return words.toString();
    }
}
