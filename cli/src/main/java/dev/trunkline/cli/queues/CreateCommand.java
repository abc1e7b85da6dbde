package dev.trunkline.cli.queues;

import dev.trunkline.cli.Main;
import dev.trunkline.cli.QueueCommand;
import dev.trunkline.internal.Database;
import dev.trunkline.internal.Schema;
import dev.trunkline.internal.Sql;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "create",
        description = {
            "Create a queue, or change the settings that are named.",
            "Installs the schema if the database has none. A TIME is like 30s, 5m or 1h30m."
        },
        footerHeading = Main.EXAMPLES,
        footer = {
            "  trunkline create emails --lease 5m --max-attempts 8",
            "  trunkline create emails --rate-limit 100 --rate-period 1m --archive-for 7d"
        })
public final class CreateCommand extends QueueCommand {
    @Mixin
    final SettingOptions settings = new SettingOptions();

    @Override
    protected void prepare(Database database) {
        Schema.migrate(database);
    }

    @Override
    protected void run(Database database) {
        database.execute(new Sql("select trunkline.create_queue(?, ?::jsonb)", queue, settings.toJson()));
        shell().say("Queue " + queue + " is ready.");
    }
}
