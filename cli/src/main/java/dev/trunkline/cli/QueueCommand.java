package dev.trunkline.cli;

import com.zaxxer.hikari.HikariDataSource;
import dev.trunkline.internal.Database;
import dev.trunkline.internal.Schema;
import picocli.CommandLine.Parameters;

/** A command whose first argument is a queue, in a database that has the schema. */
@SuppressWarnings("NullAway.Init") // Picocli sets the field.
abstract class QueueCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "QUEUE", description = "The queue's name.")
    String queue;

    abstract void run(Database database) throws Exception;

    @Override
    final void run() throws Exception {
        try (HikariDataSource pool = connect()) {
            var database = new Database(pool);
            prepare(database);
            run(database);
        }
    }

    void prepare(Database database) {
        Schema.check(database);
    }
}
