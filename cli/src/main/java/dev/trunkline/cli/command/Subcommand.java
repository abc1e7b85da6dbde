package dev.trunkline.cli.command;

import com.zaxxer.hikari.HikariDataSource;
import dev.trunkline.cli.database.DatabaseChoice;
import dev.trunkline.cli.database.DatabaseUrl;
import dev.trunkline.cli.shell.Failure;
import dev.trunkline.cli.shell.Shell;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/**
 * What every command has. A command fails by throwing: {@link IllegalArgumentException} for input that is not valid,
 * and {@link Failure} for the rest.
 */
@SuppressWarnings("NullAway.Init") // Picocli sets the field.
public abstract class Subcommand implements Callable<Integer> {
    /** The heading of each command's footer. */
    public static final String EXAMPLES = "%nExamples:%n";

    @Spec
    private CommandSpec spec;

    /** Chosen once, so that a word about the choice is said once. */
    private @Nullable DatabaseUrl database;

    protected abstract void run() throws Exception;

    @Override
    public final Integer call() throws Exception {
        run();
        return 0;
    }

    protected final Shell shell() {
        return invocation().shell();
    }

    /** Connects to the user's database, whatever it holds. */
    protected final HikariDataSource connect() {
        if (database == null) {
            database = DatabaseChoice.of(invocation().url(), shell().environment(), shell()::say);
        }
        return database.connect();
    }

    protected final Invocation invocation() {
        return (Invocation) spec.root().userObject();
    }

    /** The whole program, with all of its commands. */
    protected final CommandLine program() {
        return spec.root().commandLine();
    }
}
