package dev.trunkline.cli;

import com.zaxxer.hikari.HikariDataSource;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/**
 * What every command has. A command fails by throwing: {@link IllegalArgumentException} for input that is not valid,
 * and {@link Failure} for the rest.
 */
@SuppressWarnings("NullAway.Init") // Picocli sets the field.
public abstract class Subcommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    abstract void run() throws Exception;

    @Override
    public final Integer call() throws Exception {
        run();
        return 0;
    }

    protected final Shell shell() {
        return main().shell;
    }

    /** Connects to the user's database, whatever it holds. */
    final HikariDataSource connect() {
        return DatabaseChoice.of(main().url, shell().environment()).connect();
    }

    private Main main() {
        return (Main) spec.root().userObject();
    }
}
