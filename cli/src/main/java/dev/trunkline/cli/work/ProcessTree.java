package dev.trunkline.cli.work;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A program and all that it starts. Closing ends them, unless they were spared.
 *
 * <p>They have a session of their own, so the terminal's Ctrl-C does not reach them, and one signal reaches them all. That
 * signal comes from a guard process when its input closes, which also happens if this JVM is killed.
 */
final class ProcessTree implements AutoCloseable {
    private static final String GUARD =
            "echo; read -r group || exit; read -r spared || { kill -s TERM -- -$group && sleep 1 && kill -s KILL -- -$group; }";

    // macOS has no setsid program, but has Perl.
    private static final List<String> IN_NEW_SESSION = Executables.find("setsid")
                    .isPresent()
            ? List.of("setsid", "--")
            : List.of("perl", "-MPOSIX", "-e", "setsid; exec { $ARGV[0] } @ARGV; die \"$ARGV[0]: $!\\n\"", "--");

    private final Process guard;
    private final Process root;
    private boolean spared;

    ProcessTree(List<String> command, Redirect output, Consumer<Map<String, String>> setEnvironment)
            throws IOException {
        guard = inNewSession(List.of("/bin/sh", "-c", GUARD))
                .redirectError(Redirect.DISCARD)
                .start();
        try {
            // Once the guard has spoken it is in its own session, so no program runs unguarded.
            if (guard.getInputStream().read() < 0) {
                throw new IOException("its guard process has ended");
            }
            ProcessBuilder builder = inNewSession(command).redirectOutput(output);
            setEnvironment.accept(builder.environment());
            root = builder.start();
            tellGuard(Long.toString(root.pid()));
        } catch (IOException | RuntimeException e) {
            guard.destroy();
            throw e;
        }
    }

    static void requireSessions() {
        if (Executables.find(IN_NEW_SESSION.get(0)).isEmpty()) {
            throw new IllegalArgumentException("work needs setsid or perl on the PATH. Install one of them.");
        }
    }

    Process root() {
        return root;
    }

    void spare() throws IOException {
        spared = true;
        tellGuard("spare");
    }

    /** SIGTERM, and a second later SIGKILL. */
    @Override
    public void close() throws IOException {
        // Some may have left the process group, as timeout(1) does.
        List<ProcessHandle> known = spared || !root.isAlive()
                ? List.of()
                : Stream.concat(Stream.of(root.toHandle()), root.descendants()).toList();
        guard.getOutputStream().close();
        if (!spared) {
            known.forEach(ProcessHandle::destroy);
            guard.onExit().join();
            known.forEach(ProcessHandle::destroyForcibly);
        }
    }

    private void tellGuard(String line) throws IOException {
        guard.getOutputStream().write((line + "\n").getBytes(UTF_8));
        guard.getOutputStream().flush();
    }

    private static ProcessBuilder inNewSession(List<String> command) {
        return new ProcessBuilder(
                Stream.concat(IN_NEW_SESSION.stream(), command.stream()).toList());
    }
}
