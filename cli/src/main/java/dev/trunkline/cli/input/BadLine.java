package dev.trunkline.cli.input;

import org.jspecify.annotations.Nullable;

/** What is wrong with a file, and where. */
public final class BadLine extends RuntimeException {
    private static final long serialVersionUID = 1;

    public BadLine(long line, @Nullable String problem) {
        super("line " + line + ": " + problem);
    }
}
