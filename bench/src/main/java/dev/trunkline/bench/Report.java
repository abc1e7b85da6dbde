package dev.trunkline.bench;

import static java.util.stream.Collectors.joining;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The results as Markdown. */
final class Report {
    private Report() {}

    static String table(List<Figure> figures) {
        return row("Work", "Trunkline", "Beside", "Ratio", "Target", "Result")
                + "|---|---|---|---|---|---|\n"
                + figures.stream()
                        .map(f -> row(f.work(), f.trunkline(), f.beside(), f.ratio(), f.target(), f.result()))
                        .collect(joining());
    }

    /** What the figures were measured on. The settings are read back from the server. */
    static String conditions(Bench bench) throws IOException, SQLException {
        try (Database database = bench.newDatabase(1)) {
            List<String> settings = new ArrayList<>();
            for (String setting : Bench.SETTINGS) {
                String name = setting.substring(0, setting.indexOf(' '));
                settings.add(name + " = " + database.value(String.class, "select current_setting(?)", name));
            }
            var system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
            return String.format(
                    Locale.ROOT,
                    "%s, %d cores, %.0f GiB, %s; JDK %s; PostgreSQL %s (%s).%s",
                    processor(),
                    Runtime.getRuntime().availableProcessors(),
                    system.getTotalMemorySize() / (double) (1 << 30),
                    system.getName(),
                    System.getProperty("java.version"),
                    database.value(String.class, "show server_version"),
                    String.join(", ", settings),
                    bench.quick() ? "\n\nThis was a smoke run (--quick): its figures mean nothing." : "");
        }
    }

    private static String processor() throws IOException {
        Path info = Path.of("/proc/cpuinfo");
        Matcher model =
                Pattern.compile("model name\\s*: (.+)").matcher(Files.exists(info) ? Files.readString(info) : "");
        return model.find() ? model.group(1) : System.getProperty("os.arch");
    }

    private static String row(String... cells) {
        return "| " + String.join(" | ", cells) + " |\n";
    }
}
