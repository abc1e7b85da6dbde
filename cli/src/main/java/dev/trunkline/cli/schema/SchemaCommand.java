package dev.trunkline.cli.schema;

import dev.trunkline.cli.command.Subcommand;
import dev.trunkline.internal.schema.Schema;
import dev.trunkline.pgmq.internal.Layer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "schema",
        description = "Print the SQL that installs the schema. Needs no database.",
        footerHeading = Subcommand.EXAMPLES,
        footer = {"  trunkline schema > trunkline.sql", "  trunkline schema --pgmq | psql"})
public final class SchemaCommand extends Subcommand {
    @Option(names = "--pgmq", description = "Also the pgmq schema, for PGMQ's clients.")
    boolean pgmq;

    @Override
    protected void run() {
        String script = pgmq ? Schema.script() + "\n" + Layer.script() : Schema.script();
        shell().out()
                .println("-- The trunkline schema, version " + Schema.VERSION + ".\n\nbegin;\n\n" + script
                        + "\ncommit;");
    }
}
