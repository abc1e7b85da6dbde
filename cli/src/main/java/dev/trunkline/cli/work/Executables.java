package dev.trunkline.cli.work;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells beforehand whether the system can run a program. */
final class Executables {
    private static final Pattern SHEBANG = Pattern.compile("#![ \t]*([^ \t\r\n]+)[^\r\n]*(\r)?");
    private static final int SHEBANG_BYTES = 256;

    private Executables() {}

    static Optional<Path> find(String program) {
        Stream<Path> places = program.contains("/")
                ? Stream.of(Path.of(program))
                : Stream.of(System.getenv()
                                .getOrDefault("PATH", "/bin:/usr/bin")
                                .split(":", -1))
                        .map(folder -> Path.of(folder, program));
        return places.filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }

    static void requireRunnable(String program) {
        Path file = find(program)
                .orElseThrow(() -> refusal(
                        program,
                        program.contains("/")
                                ? "is not an executable file. Check its path, and use chmod +x."
                                : "is not a program on the PATH. Give a program and its arguments as separate words, such as"
                                        + " ./job.sh, or sh -c 'a | b'."));
        // For both of these the system would only say that the script itself does not exist.
        Matcher shebang = SHEBANG.matcher(startOf(file));
        if (!shebang.lookingAt()) {
            return;
        }
        if (shebang.group(2) != null) {
            throw refusal(program, "has Windows line ends (CRLF), so it cannot be run. Save it with LF.");
        }
        if (!Files.isExecutable(Path.of(shebang.group(1)))) {
            throw refusal(program, "needs " + shebang.group(1) + ", which is missing. Correct its first line.");
        }
    }

    private static String startOf(Path file) {
        try (InputStream bytes = Files.newInputStream(file)) {
            return new String(bytes.readNBytes(SHEBANG_BYTES), UTF_8);
        } catch (IOException mayOnlyBeExecuted) {
            return "";
        }
    }

    private static IllegalArgumentException refusal(String program, String reason) {
        return new IllegalArgumentException("'" + program + "' " + reason);
    }
}
