package dev.trunkline.cli;

import dev.trunkline.internal.Schema;
import dev.trunkline.pgmq.internal.Layer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "schema",
        description = "Print the SQL that installs the schema. Needs no database.",
        footerHeading = Main.EXAMPLES,
        footer = {"  trunkline schema > trunkline.sql", "  trunkline schema --pgmq | psql"})
final class SchemaCommand extends Subcommand {
    @Option(names = "--pgmq", description = "Also the pgmq schema, for PGMQ's clients.")
    boolean pgmq;

    @Override
    void run() {
        String script = pgmq ? Schema.script() + "\n" + Layer.script() : Schema.script();
        shell().out()
                .println("-- The trunkline schema, version " + Schema.VERSION + ".\n\nbegin;\n\n" + script
                        + "\ncommit;");
    }
}
