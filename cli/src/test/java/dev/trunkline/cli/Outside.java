package dev.trunkline.cli;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Programs that a test needs and a fresh machine may not have. */
final class Outside {
    private Outside() {}

    /** Skips the test if the program is not on the PATH. With {@code CI=true} it goes on, and so fails. */
    static void require(String program) {
        assumeTrue(
                "true".equals(System.getenv("CI"))
                        || Stream.of(System.getenv("PATH").split(":"))
                                .anyMatch(folder -> Files.isExecutable(Path.of(folder, program))),
                program + " is not on the PATH");
    }
}
