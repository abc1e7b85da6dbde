package dev.trunkline.cli;

import com.zaxxer.hikari.HikariDataSource;
import dev.trunkline.internal.Database;
import dev.trunkline.internal.Schema;
import picocli.CommandLine.Command;

@Command(name = "migrate", description = "Install the trunkline schema, or bring it up to date.")
final class MigrateCommand extends Subcommand {
    @Override
    void run() {
        try (HikariDataSource pool = connect()) {
            boolean changed = Schema.migrate(new Database(pool));
            shell().err()
                    .println(
                            changed
                                    ? "The schema is now at version " + Schema.VERSION + "."
                                    : "The schema is up to date.");
        }
    }
}
