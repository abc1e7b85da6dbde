package dev.trunkline.cli;

import dev.trunkline.internal.Schema;
import picocli.CommandLine.Command;

@Command(name = "schema", description = "Print the SQL that installs the schema. Needs no database.")
final class SchemaCommand extends Subcommand {
    @Override
    void run() {
        shell().out()
                .println("-- The trunkline schema, version " + Schema.VERSION + ".\n\nbegin;\n\n" + Schema.script()
                        + "\ncommit;");
    }
}
