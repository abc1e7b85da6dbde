package dev.trunkline.cli.demo;

import dev.trunkline.cli.command.Subcommand;
import dev.trunkline.cli.shell.Failure;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        description = {
            "Watch the queue at work, for about half a minute.",
            "It runs on a temporary PostgreSQL of its own, never on --url or TRUNKLINE_URL."
        })
public final class DemoCommand extends Subcommand {
    @Option(
            names = "--stay",
            description = "Go on afterwards with everyday work, to explore the dashboard, until Ctrl-C.")
    boolean stay;

    @Override
    protected void run() throws Exception {
        boolean live =
                Ansi.AUTO.enabled() && !"dumb".equals(shell().environment().get("TERM"));
        if (!Demo.run(shell().out(), live, stay)) {
            throw new Failure("the demo's counts do not add up");
        }
    }
}
