package dev.trunkline.cli.input;

import dev.trunkline.internal.check.Json;
import java.io.BufferedReader;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Each line that is not blank, as a string. */
final class LineRecords implements Records {
    private final BufferedReader text;
    private long line;

    LineRecords(BufferedReader text) {
        this.text = text;
    }

    @Override
    public @Nullable Body next() throws IOException {
        try {
            String content;
            do {
                line++;
                content = text.readLine();
            } while (content != null && content.isBlank());
            return content == null
                    ? null
                    : new Body(line, Json.standard().mapper().writeValueAsString(Input.decoded(content)));
        } catch (IllegalArgumentException e) {
            throw new BadLine(line, e.getMessage());
        }
    }
}
