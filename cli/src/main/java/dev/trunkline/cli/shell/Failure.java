package dev.trunkline.cli.shell;

/** A command could not do its work. The message is all that the user sees. */
public final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Failure(String message) {
        super(message);
    }
}
