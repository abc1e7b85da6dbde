package dev.trunkline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.logging.LogManager;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The entry point, and the options that every command has. */
@Command(
        name = "trunkline",
        description = "A message and job queue that lives in PostgreSQL.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            DemoCommand.class,
            MigrateCommand.class,
            SchemaCommand.class,
            CreateCommand.class,
            SendCommand.class,
            ReceiveCommand.class,
            AckCommand.class,
            StatsCommand.class
        },
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {"0:Done.", "1:It failed.", "2:The command or its input is not valid."})
public final class Main {
    @Option(
            names = "--url",
            paramLabel = "URL",
            scope = ScopeType.INHERIT,
            description = "The database: postgres://... or jdbc:postgresql://... By default, TRUNKLINE_URL.")
    @Nullable
    String url;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    final Shell shell;

    private Main(Shell shell) {
        this.shell = shell;
    }

    public static void main(String[] arguments) {
        // The driver logs a URL that it cannot parse, password and all.
        LogManager.getLogManager().reset();
        var shell = new Shell(System.in, utf8(FileDescriptor.out), utf8(FileDescriptor.err), System.getenv());
        System.exit(run(shell, arguments));
    }

    static int run(Shell shell, String... arguments) {
        var errors = new Errors(shell);
        // Java has put this character in the place of bytes that it could not decode: the text is already damaged.
        if (String.join("", arguments).contains("\uFFFD")) {
            return errors.report(
                    ExitCode.USAGE,
                    "an argument is not text in this locale's encoding. Use UTF-8, and set LC_ALL=C.UTF-8.");
        }
        int exitCode = new CommandLine(new Main(shell))
                .setExpandAtFiles(false)
                .registerConverter(Duration.class, Durations::parse)
                .setOut(shell.out())
                .setErr(shell.err())
                .setParameterExceptionHandler(errors)
                .setExecutionExceptionHandler(errors)
                .execute(arguments);
        if (shell.out().checkError() && exitCode == ExitCode.OK) {
            return errors.report(ExitCode.SOFTWARE, "the command ran, but standard output could not be written");
        }
        return exitCode;
    }

    /** Not {@code System.out}, which follows the locale and hides a failed write. */
    private static PrintWriter utf8(FileDescriptor stream) {
        return new PrintWriter(new FileOutputStream(stream), true, UTF_8);
    }
}
