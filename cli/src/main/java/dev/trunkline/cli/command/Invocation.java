package dev.trunkline.cli.command;

import dev.trunkline.cli.shell.Shell;
import org.jspecify.annotations.Nullable;

/** What one start of the program gives to whichever command it names. */
public interface Invocation {
    Shell shell();

    /** The option {@code --url}. */
    @Nullable
    String url();
}
