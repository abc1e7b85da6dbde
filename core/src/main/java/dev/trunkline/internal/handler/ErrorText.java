package dev.trunkline.internal.handler;

import dev.trunkline.internal.check.Text;
import java.io.PrintWriter;
import java.io.StringWriter;

/** The stack trace that is recorded for a failed attempt. A handler's exception is foreign code, and may itself throw. */
final class ErrorText {
    private static final int MAX_LENGTH = 8000;
    private static final int MAX_CAUSES = 5;
    private static final int FRAMES_OF_A_LONG_TRACE = 10;

    private ErrorText() {}

    static String of(Throwable thrown) {
        try {
            var trace = new StringWriter();
            thrown.printStackTrace(new PrintWriter(trace));
            return Text.cleaned(withRoomForCauses(trace.toString().strip()), MAX_LENGTH);
        } catch (Throwable unprintable) {
            return Text.cleaned(pieceByPiece(thrown).strip(), MAX_LENGTH);
        }
    }

    /** The innermost cause comes last, and must not be what is cut off. */
    private static String withRoomForCauses(String trace) {
        if (trace.length() <= MAX_LENGTH || !trace.contains("\nCaused by: ")) {
            return trace;
        }
        var shortened = new StringBuilder();
        int frames = 0;
        for (String line : trace.lines().toList()) {
            frames = line.stripLeading().startsWith("at ") ? frames + 1 : 0;
            if (frames <= FRAMES_OF_A_LONG_TRACE + 1) {
                shortened
                        .append(frames > FRAMES_OF_A_LONG_TRACE ? "\t..." : line)
                        .append('\n');
            }
        }
        return shortened.toString().strip();
    }

    private static String pieceByPiece(Throwable thrown) {
        var text = new StringBuilder();
        try {
            Throwable each = thrown;
            for (int depth = 0; each != null && depth <= MAX_CAUSES; depth++, each = each.getCause()) {
                text.append(depth == 0 ? "" : "Caused by: ")
                        .append(headline(each))
                        .append('\n');
                for (StackTraceElement frame : each.getStackTrace()) {
                    text.append("\tat ").append(frame).append('\n');
                }
            }
        } catch (Throwable unreadable) {
            // What has been gathered begins with the class, which cannot fail.
        }
        return text.toString();
    }

    private static String headline(Throwable thrown) {
        try {
            return Text.cleaned(thrown.toString(), MAX_LENGTH);
        } catch (Throwable unprintable) {
            return thrown.getClass().getName() + " (reading its message threw "
                    + unprintable.getClass().getName() + ")";
        }
    }
}
