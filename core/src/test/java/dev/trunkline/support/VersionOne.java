package dev.trunkline.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A database as the first release left it. {@code api/version-1/seed.sql} says what it holds. */
public final class VersionOne {
    private VersionOne() {}

    public static TestDatabase database() {
        var db = TestDatabase.empty();
        restore(db.url());
        return db;
    }

    /** Whoever the URL names owns what is restored. */
    public static void restore(String url) {
        try (var session = new Session(url)) {
            session.runScript(dump());
        }
    }

    public static String dump() {
        try {
            return Files.readString(Path.of("../api/version-1/dump.sql"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
