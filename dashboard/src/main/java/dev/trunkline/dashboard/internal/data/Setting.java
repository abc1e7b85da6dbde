package dev.trunkline.dashboard.internal.data;

import dev.trunkline.internal.db.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A setting of a queue, with its value as one would type it. Empty stands for null. */
public record Setting(String name, String meaning, String ifEmpty, String value) {
    private static final List<Setting> KNOWN = List.of(
            known("lease", "How long a claim holds, unless it is extended.", ""),
            known("max_attempts", "Attempts before a message becomes a dead letter.", "No limit"),
            known("backoff_min", "The shortest wait for a retry.", ""),
            known("backoff_max", "The longest wait for a retry.", ""),
            known("max_leased", "Messages that may be leased at once, by all workers together.", "No limit"),
            known("max_per_key", "Messages of one key that may be under way. 1 keeps their order.", ""),
            known("rate_limit", "Attempts that may begin in each rate_period.", "No limit"),
            known("rate_period", "The stretch of time that rate_limit counts in.", ""),
            known("expire_after", "How long after it is first due a message may still start.", "Never expires"),
            known("archive_for", "How long acknowledged messages are kept.", "No archive"),
            known("unique_for", "How long after its send a unique key holds at least.", "While it is live"),
            known("once_for", "How long once() remembers a key.", ""));

    public static List<Setting> all(Store store, String queue) {
        // This style spells an interval out, as "@ 1 min 30 secs", and can be read back.
        var query = new Sql("set local intervalstyle = postgres_verbose")
                .then(new Sql("select * from trunkline.queues where queue = ?", queue));
        return store
                .read(query, row -> {
                    List<Setting> settings = new ArrayList<>();
                    for (Setting known : KNOWN) {
                        String value = Objects.toString(row.getString(known.name), "");
                        settings.add(new Setting(known.name, known.meaning, known.ifEmpty, value.replace("@ ", "")));
                    }
                    return settings;
                })
                .stream()
                .flatMap(List::stream)
                .toList();
    }

    private static Setting known(String name, String meaning, String ifEmpty) {
        return new Setting(name, meaning, ifEmpty, "");
    }
}
