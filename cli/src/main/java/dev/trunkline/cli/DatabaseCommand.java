package dev.trunkline.cli;

import com.zaxxer.hikari.HikariDataSource;
import dev.trunkline.internal.Database;
import dev.trunkline.internal.Schema;

/** A command for a database that has the schema. */
public abstract class DatabaseCommand extends Subcommand {
    protected abstract void run(Database database) throws Exception;

    protected void prepare(Database database) {
        Schema.check(database);
    }

    @Override
    final void run() throws Exception {
        try (HikariDataSource pool = connect()) {
            var database = new Database(pool);
            prepare(database);
            run(database);
        }
    }
}
