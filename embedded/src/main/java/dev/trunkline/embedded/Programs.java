package dev.trunkline.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.security.auth.module.UnixSystem;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.tukaani.xz.XZInputStream;

/** A folder with PostgreSQL's {@code initdb}, {@code pg_ctl} and {@code postgres}. */
public record Programs(Path folder) {
    private static final String BUNDLED_VERSION = "18.4.0";

    /** The programs that come with Trunkline, unpacked into the user's cache on first use. */
    public static Programs bundled() throws IOException {
        String userHome = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
        String cache = System.getenv().getOrDefault("XDG_CACHE_HOME", userHome + "/.cache");
        Path home = Path.of(cache, "trunkline", "postgres-" + BUNDLED_VERSION + "-" + platform());
        if (!Files.isDirectory(home)) {
            Path draft;
            try {
                draft = Files.createTempDirectory(Files.createDirectories(home.getParent()), "unpacking");
            } catch (IOException e) {
                throw new IOException(
                        "PostgreSQL cannot be unpacked into " + cache
                                + ". Set XDG_CACHE_HOME to a folder that you may write.",
                        e);
            }
            try {
                unpack(draft);
                Files.move(draft, home, StandardCopyOption.ATOMIC_MOVE);
            } catch (IOException e) {
                Folders.delete(draft);
                boolean anotherProcessWon = Files.isDirectory(home);
                if (!anotherProcessWon) {
                    throw e;
                }
            }
        }
        return new Programs(home.resolve("bin"));
    }

    /** Runs one of the programs to its end, and throws with its output if it fails. */
    public void run(String program, String... arguments) throws IOException {
        List<String> command = new ArrayList<>();
        if (new UnixSystem().getUid() == 0) {
            // PostgreSQL refuses to run as root. In a user namespace it has no privileges, but keeps its files.
            command.addAll(List.of("unshare", "--user"));
        }
        command.add(folder.resolve(program).toString());
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(String.join(" ", command) + " failed:\n" + output);
        }
    }

    private static String platform() {
        String system = System.getProperty("os.name").startsWith("Mac") ? "darwin" : "linux";
        return system + (System.getProperty("os.arch").equals("aarch64") ? "-arm_64" : "-x86_64");
    }

    private static void unpack(Path target) throws IOException {
        InputStream archive = Programs.class.getResourceAsStream("/postgres-" + platform() + ".txz");
        if (archive == null) {
            throw new IOException("this build has no PostgreSQL for " + platform() + ": build it on this machine");
        }
        try (var tar = new TarArchiveInputStream(new XZInputStream(new BufferedInputStream(archive)))) {
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                Path path = entry.resolveIn(target);
                Files.createDirectories(entry.isDirectory() ? path : path.getParent());
                if (entry.isSymbolicLink()) {
                    Files.createSymbolicLink(path, Path.of(entry.getLinkName()));
                } else if (entry.isFile()) {
                    Files.copy(tar, path);
                    Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
                }
            }
        }
    }
}
