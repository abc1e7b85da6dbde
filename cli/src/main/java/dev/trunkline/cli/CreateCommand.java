package dev.trunkline.cli;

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
        })
final class CreateCommand extends QueueCommand {
    @Mixin
    final SettingOptions settings = new SettingOptions();

    @Override
    void prepare(Database database) {
        Schema.migrate(database);
    }

    @Override
    void run(Database database) {
        database.execute(new Sql("select trunkline.create_queue(?, ?::jsonb)", queue, settings.toJson()));
        shell().err().println("Queue " + queue + " is ready.");
    }
}
