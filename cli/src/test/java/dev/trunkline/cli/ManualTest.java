package dev.trunkline.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the console blocks of {@code docs/cli.md} in a shell, each on an empty database. "..." stands for any text. */
class ManualTest {
    @TempDir
    Path folder;

    static Stream<String> blocks() throws IOException {
        return Pattern.compile("(?s)```console\n(.*?)```")
                .matcher(Files.readString(Path.of("../docs/cli.md")))
                .results()
                .map(block -> block.group(1));
    }

    @ParameterizedTest(name = "block {index}")
    @MethodSource("blocks")
    void commandsPrintWhatThePageShows(String block) throws Exception {
        if (block.contains("$ psql") && !"true".equals(System.getenv("CI"))) {
            assumeTrue(shell("command -v psql", "").exitCode() == 0, "psql is not installed");
        }
        String java = Cli.process(folder).command().stream()
                .map(word -> "'" + word + "'")
                .collect(joining(" "));
        Path launcher = Files.writeString(folder.resolve("trunkline"), "#!/bin/sh\nexec " + java + " \"$@\"\n");
        assertThat(launcher.toFile().setExecutable(true)).isTrue();
        String url = Postgres.inPsqlSpelling(Postgres.newDatabase());

        for (String step : block.substring(2).split("(?m)^\\$ ", -1)) {
            String[] commandAndOutput = step.split("\n", 2);
            String expected = Arrays.stream(commandAndOutput[1].split("\\.\\.\\.", -1))
                    .map(Pattern::quote)
                    .collect(joining(".*"));
            assertThat(shell(commandAndOutput[0], url).output())
                    .as(commandAndOutput[0])
                    .matches(expected);
        }
    }

    private Cli.Result shell(String command, String url) throws Exception {
        var builder = new ProcessBuilder("sh").directory(folder.toFile()).redirectErrorStream(true);
        builder.environment().putAll(Map.of("TRUNKLINE_URL", url, "LC_ALL", "C.UTF-8"));
        return Cli.finish(builder.start(), command + "\n");
    }
}
