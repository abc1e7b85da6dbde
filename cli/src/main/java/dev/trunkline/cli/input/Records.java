package dev.trunkline.cli.input;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The messages of a file, one at a time. */
@FunctionalInterface
public interface Records {
    /** A message's JSON, and the line on which it begins. */
    record Body(long line, String json) {}

    /** Null at the end. Throws {@link BadLine}. */
    @Nullable
    Body next() throws IOException;
}
