package dev.trunkline.faults;

import dev.trunkline.faults.load.Journal;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;

/** What every process journalled, and what the suite did and saw, in one file outside the database. */
final class History implements AutoCloseable {
    private final Path file;
    private final Writer lines;

    History(Path file) throws IOException {
        this.file = file;
        lines = Files.newBufferedWriter(file);
    }

    synchronized void add(String actor, String line) {
        try {
            lines.write(actor + "," + line.strip() + "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void note(String event, long number, long amount, String text) {
        add("suite", Journal.line(event, Journal.now(), number, amount, text));
    }

    synchronized Reader read() throws IOException {
        lines.flush();
        return Files.newBufferedReader(file);
    }

    @Override
    public synchronized void close() throws IOException {
        lines.close();
    }
}
