package dev.trunkline.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "url",
        description = {
            "Print the local PostgreSQL's URL, with its password.",
            "Starts it if need be. Ignores --url and TRUNKLINE_URL."
        },
        footerHeading = Main.EXAMPLES,
        footer = {"  psql \"$(trunkline url)\""})
final class UrlCommand extends Subcommand {
    @Option(names = "--jdbc", description = "Print it as the JDBC driver spells it.")
    boolean jdbc;

    @Override
    void run() {
        String url = DatabaseChoice.startLocal(shell().environment());
        DatabaseUrl local = DatabaseUrl.local(url);
        // Whoever gets the URL finds the schema there.
        local.connect().close();
        shell().print(jdbc ? local.jdbc() : url);
    }
}
