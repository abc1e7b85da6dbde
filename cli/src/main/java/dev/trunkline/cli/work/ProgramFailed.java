package dev.trunkline.cli.work;

import java.io.PrintStream;
import java.io.PrintWriter;

/** The worker stores and logs a failure as its stack trace, which here says nothing of Java. */
final class ProgramFailed extends Exception {
    static final String NOT_STARTED = "could not be started: ";

    private static final long serialVersionUID = 1;

    private final String how;

    ProgramFailed(String how, String endOfErrors) {
        super(endOfErrors.isEmpty() ? how : how + ": " + endOfErrors, null, false, false);
        this.how = how;
    }

    /** A process hears the terminal's SIGINT in the moment before it has a session of its own. */
    boolean mayBeFromCtrlC() {
        return how.equals("exit code 130") || how.startsWith(NOT_STARTED);
    }

    /** The message's error. */
    @Override
    public void printStackTrace(PrintWriter stored) {
        stored.println(getMessage());
    }

    /** The log, where the program's standard error already is. */
    @Override
    public void printStackTrace(PrintStream log) {
        log.println("  " + how);
    }
}
