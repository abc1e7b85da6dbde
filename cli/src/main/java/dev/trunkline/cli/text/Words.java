package dev.trunkline.cli.text;

import dev.trunkline.internal.check.Text;
import java.util.Locale;

/** Pieces of what a command says. */
public final class Words {
    private Words() {}

    /** "1 message", "1,200 messages". */
    public static String count(long count, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
    }

    /** The start of a text that may be long. */
    public static String shortened(String text, int length) {
        return text.codePointCount(0, text.length()) <= length ? text : Text.cleaned(text, length - 1) + "…";
    }
}
