package dev.trunkline.cli.queues;

import dev.trunkline.cli.command.QueueCommand;
import dev.trunkline.cli.command.Subcommand;
import dev.trunkline.internal.schema.Schema;
import dev.trunkline.internal.store.QueueStore;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "create",
        description = {
            "Create a queue, or change the settings that are named.",
            "Installs the schema if the database has none. A TIME is like 30s, 5m or 1h30m."
        },
        footerHeading = Subcommand.EXAMPLES,
        footer = {
            "  trunkline create emails --lease 5m --max-attempts 8",
            "  trunkline create emails --rate-limit 100 --rate-period 1m --archive-for 7d"
        })
public final class CreateCommand extends QueueCommand {
    @Mixin
    final SettingOptions settings = new SettingOptions();

    @Override
    protected void prepare(QueueStore store) {
        Schema.migrate(store.database());
    }

    @Override
    protected void run(QueueStore store) {
        store.createQueue(queue, settings.toJson());
        shell().say("Queue " + queue + " is ready.");
    }
}
