package dev.trunkline.cli.local;

import dev.trunkline.cli.command.Subcommand;
import dev.trunkline.cli.database.DatabaseChoice;
import dev.trunkline.cli.database.DatabaseUrl;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "url",
        description = {
            "Print the local PostgreSQL's URL, with its password.",
            "Starts it if need be. Ignores --url and TRUNKLINE_URL."
        },
        footerHeading = Subcommand.EXAMPLES,
        footer = {"  psql \"$(trunkline url)\""})
public final class UrlCommand extends Subcommand {
    @Option(names = "--jdbc", description = "Print it as the JDBC driver spells it.")
    boolean jdbc;

    @Override
    protected void run() {
        String url = DatabaseChoice.startLocal(shell().environment());
        DatabaseUrl local = DatabaseUrl.local(url);
        // Whoever gets the URL finds the schema there.
        local.connect().close();
        shell().print(jdbc ? local.jdbc() : url);
    }
}
