package dev.trunkline.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs a copy of {@code ./trunkline} with stand-ins for Maven and Java. The "jar" is a copy of the one source file. */
class LauncherTest {
    @TempDir
    Path folder;

    private Path root;
    private Path source;

    @BeforeEach
    void makeCheckout() throws IOException {
        root = folder.resolve("my checkout");
        source = write(root.resolve("cli/src/main/Source"), "first ");
        write(root.resolve("pom.xml"), "");
        write(root.resolve("cli/pom.xml"), "");
        write(root.resolve("trunkline"), Files.readString(Path.of("../trunkline")));
        write(folder.resolve("bin/java"), "#!/bin/sh\ncat \"$2\"; shift 2; printf '[%s]' \"$@\"; cat\n");
        write(folder.resolve("bin/mvn"), """
                #!/bin/sh
                echo build | tee -a builds
                cat >/dev/null
                while [ -e hold ]; do sleep 0.1; done
                cp cli/src/main/Source cli/target/trunkline-cli.jar && [ ! -e broken ]
                """);
    }

    @Test
    void buildsOnceAndLeavesInputOutputAndArgumentsToTheCommand() throws Exception {
        Cli.Result first = Cli.finish(start(root.resolve("trunkline"), "send", "a b"), "body");
        assertThat(first.output()).isEqualTo("first [send][a b]body");
        assertThat(first.err()).contains("build");
        assertThat(run().err()).isEmpty();
    }

    @Test
    void buildsAgainWhenASourceIsNewer() throws Exception {
        run().output();
        Files.setLastModifiedTime(
                write(source, "second "), FileTime.from(Instant.now().plusSeconds(5)));
        assertThat(run().output()).startsWith("second");
    }

    @Test
    void worksThroughSymlinks() throws Exception {
        Files.createSymbolicLink(folder.resolve("bin/relative"), Path.of("../my checkout/trunkline"));
        Path link = Files.createSymbolicLink(folder.resolve("absolute"), folder.resolve("bin/relative"));
        assertThat(Cli.finish(start(link), "").output()).startsWith("first");
    }

    @Test
    void secondCommandWaitsForTheBuildOfTheFirst() throws Exception {
        Path hold = write(root.resolve("hold"), "");
        Process first = start(root.resolve("trunkline"));
        await().until(() -> Files.exists(root.resolve("builds")));
        Process second = start(root.resolve("trunkline"));
        await().until(() -> second.getErrorStream().available() > 0);
        Files.delete(hold);

        assertThat(Cli.finish(first, "").output()).startsWith("first");
        assertThat(Cli.finish(second, "").output()).startsWith("first");
        assertThat(root.resolve("builds")).hasContent("build");
    }

    @Test
    void lockOfAKilledBuildIsTakenOver() throws Exception {
        Process gone = new ProcessBuilder("true").start();
        gone.waitFor();
        Path lock = Files.createDirectories(root.resolve("cli/target/launcher")).resolve("lock");
        Files.createSymbolicLink(lock, Path.of(Long.toString(gone.pid())));
        assertThat(run().output()).startsWith("first");
    }

    @Test
    void failedBuildRunsNothingAndIsTriedAgain() throws Exception {
        Path broken = write(root.resolve("broken"), "");
        Cli.Result failed = run();
        assertThat(failed.exitCode()).isOne();
        assertThat(failed.out()).isEmpty();
        assertThat(failed.err()).contains("the build failed");

        Files.delete(broken);
        assertThat(run().output()).startsWith("first");
        assertThat(root.resolve("builds")).hasContent("build\nbuild");
    }

    private Cli.Result run() throws Exception {
        return Cli.finish(start(root.resolve("trunkline")), "");
    }

    private Process start(Path launcher, String... arguments) throws IOException {
        var builder = new ProcessBuilder(launcher.toString()).directory(folder.toFile());
        builder.command().addAll(List.of(arguments));
        builder.environment().put("JAVA_HOME", folder.toString());
        builder.environment().put("PATH", folder.resolve("bin") + ":" + System.getenv("PATH"));
        return builder.start();
    }

    private static Path write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        assertThat(Files.writeString(file, text).toFile().setExecutable(true)).isTrue();
        return file;
    }
}
