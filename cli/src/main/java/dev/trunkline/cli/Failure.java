package dev.trunkline.cli;

/** A command could not do its work. The message is all that the user sees. */
final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    Failure(String message) {
        super(message);
    }
}
