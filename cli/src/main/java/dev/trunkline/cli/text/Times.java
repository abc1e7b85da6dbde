package dev.trunkline.cli.text;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.TypeConversionException;

/** Points in time as people type and read them. */
public final class Times {
    private static final DateTimeFormatter SHOWN = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ssXXX", Locale.ROOT);

    private Times() {}

    /** With no offset, the time is this machine's. */
    public static Instant parse(String text) {
        String iso = text.strip().replaceFirst(" ", "T");
        try {
            var time = DateTimeFormatter.ISO_DATE_TIME.parseBest(
                    iso.length() == "2030-01-31".length() ? iso + "T00:00" : iso,
                    ZonedDateTime::from,
                    LocalDateTime::from);
            return time instanceof LocalDateTime local
                    ? local.atZone(ZoneId.systemDefault()).toInstant()
                    : Instant.from(time);
        } catch (DateTimeException e) {
            throw new TypeConversionException("'" + text + "' is not a date and time. Give one such as 2030-01-31,"
                    + " '2030-01-31 09:00' or 2030-01-31T09:00:00Z.");
        }
    }

    public static ZoneId zone(String text) {
        try {
            return ZoneId.of(text);
        } catch (DateTimeException e) {
            throw new TypeConversionException(
                    "'" + text + "' is not a time zone. Give one such as Europe/London or UTC.");
        }
    }

    public static String format(Instant time, ZoneId zone) {
        return SHOWN.format(time.atZone(zone));
    }

    /** In this machine's time zone. */
    public static String format(@Nullable OffsetDateTime time) {
        return time == null ? "-" : format(time.toInstant(), ZoneId.systemDefault());
    }
}
