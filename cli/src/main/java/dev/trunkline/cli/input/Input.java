package dev.trunkline.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trunkline.internal.check.Json;
import java.io.BufferedReader;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.CodingErrorAction;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A file's bytes. It counts them, and stops at a message that is too large before that can fill the heap. */
public final class Input extends FilterInputStream {
    // Readers take bytes ahead of the message that they are at. The database applies the exact limit.
    private static final int MAX_BYTES = Json.MAX_BODY_BYTES + (1 << 20);
    private static final char BYTE_ORDER_MARK = 0xFEFF;

    private final LongConsumer progress;
    private long position;
    private long messageStart;

    public Input(InputStream bytes, LongConsumer progress) {
        super(bytes);
        this.progress = progress;
    }

    public Records records(Format format, @Nullable Character delimiter) throws IOException {
        return limited(format == Format.CSV ? new CsvRecords(text(), delimiter) : new JsonRecords(this, format));
    }

    public Records lines() throws IOException {
        return limited(new LineRecords(text()));
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        if (position - messageStart > MAX_BYTES) {
            throw new IllegalArgumentException(Bodies.TOO_LARGE);
        }
        int read = in.read(buffer, offset, length);
        position += Math.max(read, 0);
        progress.accept(position);
        return read;
    }

    /** Refuses text in which {@link #text} has marked a byte. */
    static String decoded(String text) {
        if (text.indexOf(0) >= 0) {
            throw new IllegalArgumentException(
                    "this is not UTF-8 text, or holds a NUL character. Save the file as UTF-8.");
        }
        return text;
    }

    /** A byte that is not UTF-8 becomes NUL, to be refused with its line. The decoder's own error would come lines early. */
    private BufferedReader text() throws IOException {
        var text = new BufferedReader(new InputStreamReader(
                this,
                UTF_8.newDecoder().onMalformedInput(CodingErrorAction.REPLACE).replaceWith("\0")));
        text.mark(1);
        if (text.read() != BYTE_ORDER_MARK) {
            text.reset();
        }
        return text;
    }

    private Records limited(Records records) {
        return () -> {
            messageStart = position;
            return records.next();
        };
    }
}
