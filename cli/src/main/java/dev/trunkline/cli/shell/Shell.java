package dev.trunkline.cli.shell;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** What a command gets from its caller. Data goes to {@code out}, and talk to {@code err}. */
public record Shell(
        InputStream in, PrintWriter out, PrintWriter err, Map<String, String> environment, Predicate<Fact> facts) {
    // A URL that was taken for a path has lost a slash.
    private static final Pattern PASSWORD = Pattern.compile("(?i)(://?[^:/]*:).*(?=@)|(password=)[^&\\n]*");
    // With the marks that turn the direction of the text after them.
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\u202a-\\u202e\\u2066-\\u2069&&[^\\n\\t]]");

    /** Where the standard streams lead. */
    public enum Fact {
        IN_IS_TERMINAL("-t", "0"),
        OUT_IS_TERMINAL("-t", "1"),
        ERR_IS_TERMINAL("-t", "2"),
        OUT_IS_PIPE("-p", "/dev/stdout");

        private final String test;
        private final String stream;

        Fact(String test, String stream) {
            this.test = test;
            this.stream = stream;
        }

        /** Java cannot tell this of a single stream. */
        public boolean holdsForThisProcess() {
            try {
                return new ProcessBuilder("test", test, stream)
                                .inheritIO()
                                .start()
                                .onExit()
                                .join()
                                .exitValue()
                        == 0;
            } catch (IOException e) {
                return false;
            }
        }
    }

    /** With no terminal. */
    public Shell(InputStream in, PrintWriter out, PrintWriter err, Map<String, String> environment) {
        this(in, out, err, environment, fact -> false);
    }

    public boolean has(Fact fact) {
        return facts.test(fact);
    }

    /** Whether the cursor may be moved on that stream. */
    public boolean canDraw(Fact streamIsTerminal) {
        return !"dumb".equals(environment.get("TERM")) && has(streamIsTerminal);
    }

    /** Prints data, and ends the command if that fails. */
    public void print(String line) {
        out.println(printable(line));
        if (out.checkError()) {
            throw new Failure("standard output could not be written");
        }
    }

    /** Talks to the user. Talk quotes arguments, and a URL in the wrong place is an argument like any other. */
    public void say(String line) {
        err.println(printable(PASSWORD.matcher(line).replaceAll("$1$2***")));
    }

    /** Standard input, with a prompt if the command would otherwise seem to hang. */
    public InputStream typedOrPiped(String what) {
        if (has(Fact.IN_IS_TERMINAL)) {
            say("Type " + what + ", then Ctrl-D on a new line.");
        }
        return in;
    }

    public boolean pipeIsClosed() {
        return out.checkError() && has(Fact.OUT_IS_PIPE);
    }

    /** Escapes what could drive a terminal, in JSON's way, so that JSON keeps its value. */
    public static String printable(String text) {
        return CONTROL.matcher(text)
                .replaceAll(
                        found -> String.format("\\\\u%04x", (int) found.group().charAt(0)));
    }
}
