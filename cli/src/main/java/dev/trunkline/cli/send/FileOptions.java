package dev.trunkline.cli.send;

import dev.trunkline.cli.input.BadLine;
import dev.trunkline.cli.input.Format;
import dev.trunkline.cli.input.Input;
import dev.trunkline.cli.input.Records;
import dev.trunkline.cli.shell.Shell;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where many messages come from, and how to read them. */
final class FileOptions {
    @Option(
            names = "--file",
            paramLabel = "FILE",
            description = "JSON Lines, a JSON array, or CSV with a header row. - is standard input.")
    @Nullable
    File file;

    @Option(names = "--lines", description = "Send each line of the file or of standard input as a string.")
    boolean lines;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "json, jsonl or csv. By default, the file's name tells.")
    @Nullable
    Format format;

    @Option(
            names = "--delimiter",
            paramLabel = "CHAR",
            description = "Between the cells of CSV. By default, the header row tells.")
    @Nullable
    Character delimiter;

    boolean given() {
        return file != null || lines || format != null || delimiter != null;
    }

    /** Hands the messages to the sender, and returns its answer. */
    long read(Shell shell, ToLongFunction<Records> sender) throws IOException {
        if (lines && (format != null || delimiter != null)) {
            throw new IllegalArgumentException("--lines does not go with --format or --delimiter. Give one of them.");
        }
        if (delimiter != null && format != null && format != Format.CSV) {
            throw new IllegalArgumentException("--delimiter is only for CSV. Leave it out, or give --format csv.");
        }
        File source = file == null || file.getPath().equals("-") ? null : file;
        String name = source == null ? "standard input" : source.getPath();
        boolean typed = source == null && shell.has(Shell.Fact.IN_IS_TERMINAL);
        long size = source != null && source.isFile() ? source.length() : Progress.UNKNOWN_SIZE;
        try (InputStream bytes = source == null ? shell.typedOrPiped("the messages") : open(source);
                Progress progress =
                        !typed && shell.canDraw(Shell.Fact.ERR_IS_TERMINAL) ? new Progress(shell.err(), size) : null) {
            var input = new Input(bytes, progress == null ? read -> {} : progress::reached);
            return sender.applyAsLong(lines ? input.lines() : input.records(formatOf(name), delimiter));
        } catch (BadLine e) {
            throw new IllegalArgumentException(name + ", " + e.getMessage() + Upload.NOTHING_SENT, e);
        }
    }

    private Format formatOf(String name) {
        if (format != null) {
            return format;
        }
        return delimiter != null ? Format.CSV : Format.of(name);
    }

    private static InputStream open(File source) {
        try {
            // Its error gives the system's reason, and it reads a named pipe too.
            return new FileInputStream(source);
        } catch (IOException e) {
            throw new IllegalArgumentException("cannot read " + e.getMessage(), e);
        }
    }
}
