package dev.trunkline.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trunkline.support.Outside;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the examples of {@code docs/cli-local.md} on a copy of the jar, as a user with an empty home and no checkout. */
class JarIT {
    /** Shared, so that PostgreSQL is unpacked once. */
    @TempDir
    static Path cache;

    @TempDir
    Path home;

    static Stream<String> blocks() throws IOException {
        return Pattern.compile("(?s)```console\n(.*?)```")
                .matcher(Files.readString(Path.of("../docs/cli-local.md")))
                .results()
                .map(block -> block.group(1));
    }

    @BeforeEach
    void install() throws IOException {
        Files.copy(Path.of("target/trunkline-cli.jar"), home.resolve("trunkline-cli.jar"));
        Path command = Files.writeString(
                home.resolve("trunkline"),
                "#!/bin/sh\nexec java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -jar trunkline-cli.jar \"$@\"\n");
        assertThat(command.toFile().setExecutable(true)).isTrue();
    }

    @AfterEach
    void stopServer() throws Exception {
        sh("./trunkline stop").output();
    }

    /** "..." stands for any text. */
    @ParameterizedTest(name = "block {index}")
    @MethodSource("blocks")
    void commandsPrintWhatThePageShows(String block) throws Exception {
        if (block.contains("$ psql")) {
            Outside.program("psql");
        }
        for (String step : block.substring(2).split("(?m)^\\$ ", -1)) {
            String[] commandAndScreen = step.split("\n", 2);
            Cli.Result result = sh(commandAndScreen[0]);
            assertThat(result.out())
                    .as(step)
                    .matches(Stream.of(commandAndScreen[1].split("\\.\\.\\.\n?", -1))
                            .map(Pattern::quote)
                            .collect(joining("(?s:.*)")));
            assertThat(result.exitCode() != 0).as("%s fails", step).isEqualTo(step.contains("\ntrunkline: "));
        }
    }

    private Cli.Result sh(String command) throws Exception {
        var builder = new ProcessBuilder("sh", "-c", command).directory(home.toFile());
        String path = Path.of(System.getProperty("java.home"), "bin") + ":" + System.getenv("PATH");
        builder.environment().clear();
        builder.environment().putAll(Map.of("HOME", home.toString(), "PATH", path, "LC_ALL", "C.UTF-8"));
        builder.environment().put("XDG_CACHE_HOME", cache.toString());
        return Cli.finish(builder.redirectErrorStream(true).start(), "");
    }
}
