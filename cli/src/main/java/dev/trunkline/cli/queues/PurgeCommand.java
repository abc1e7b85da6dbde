package dev.trunkline.cli.queues;

import dev.trunkline.cli.Consent;
import dev.trunkline.cli.Main;
import dev.trunkline.cli.QueueCommand;
import dev.trunkline.cli.Report;
import dev.trunkline.cli.Words;
import dev.trunkline.internal.Database;
import dev.trunkline.internal.Sql;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "purge",
        description = {"Remove all ready, delayed, leased and waiting messages.", "Dead letters and the archive stay."},
        footerHeading = Main.EXAMPLES,
        footer = {"  trunkline purge emails", "  trunkline purge emails --yes"})
public final class PurgeCommand extends QueueCommand {
    @Mixin
    final Consent consent = new Consent();

    @Mixin
    final Report report = new Report();

    @Override
    protected void run(Database database) throws IOException {
        long live = database.value(
                new Sql("select ready + delayed + leased + waiting from trunkline.stats(?)", queue), Long.class);
        long removed = 0;
        if (live > 0) {
            consent.require(shell(), "remove " + Words.count(live, "message") + " from " + queue);
            removed = database.value(new Sql("select trunkline.purge(?)", queue), Long.class);
        }
        report.done(shell(), "removed", removed, "Removed " + Words.count(removed, "message") + " from " + queue + ".");
    }
}
