package dev.trunkline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.awaitility.Awaitility.await;

import dev.trunkline.support.DatabaseTest;
import dev.trunkline.support.Session;
import dev.trunkline.support.TestDatabase;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Databases that are not in UTF8. */
class EncodingTest extends DatabaseTest {
    @ParameterizedTest
    @CsvSource({"LATIN1, café over 5 \\u20ac", "SQL_ASCII, caf\\u00e9 over 5 \\u20ac"})
    void anErrorIsRecordedWithEscapesForWhatDoesNotFit(String encoding, String recorded) {
        var legacy = db.closeAtEnd(TestDatabase.inEncoding(encoding));
        var jobs = legacy.open().queue("jobs", String.class, settings -> settings.maxAttempts(1));
        jobs.send("café");
        jobs.worker().start(delivery -> {
            throw new IOException(delivery.body() + " over 5 €");
        });

        await().untilAsserted(() -> assertThat(legacy.rows("select error from trunkline.dead_letters"))
                .singleElement()
                .asString()
                .contains(recorded));
    }

    @Test
    void aBodyThatDoesNotFitIsRefusedAloneAndLeavesTheCallersTransactionUsable() {
        var legacy = db.closeAtEnd(TestDatabase.inEncoding("WIN1252"));
        var jobs = legacy.open().queue("jobs", String.class);
        Session tx = legacy.begin();

        assertThatIllegalArgumentException()
                .isThrownBy(() -> jobs.sendBatch(tx.connection(), List.of("fine", "a 🦊")))
                .withMessageContaining("WIN1252, has no 🦊 (U+1F98A)");
        jobs.send(tx.connection(), "5 €");
        tx.run("commit");
        assertThatIllegalArgumentException().isThrownBy(() -> jobs.send("🦊")).withMessageContaining("WIN1252");
        var refused = jobs.sendAsync("🦊");
        jobs.sendAsync("6 €").join();
        assertThat(refused).isCompletedExceptionally();
        assertThat(jobs.stats().ready()).isEqualTo(2);
    }
}
