package dev.trunkline.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trunkline.cli.text.Durations;
import dev.trunkline.internal.check.TypedDurations;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DurationsTest {
    @ParameterizedTest
    @CsvSource({
        "0, PT0S",
        "500ms, PT0.5S",
        "30s, PT30S",
        "1.5m, PT90S",
        "1h30m, PT90M",
        "1h 30m, PT90M",
        "7d, P7D",
        "30 seconds, PT30S",
        "1 hour 5min, PT65M",
        "2w, P14D",
        "36525d, P36525D"
    })
    void readsWhatPeopleType(String text, Duration expected) {
        assertThat(Durations.parse(text)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "30", "s", "-5s", "1h30", "5 months", "5M", "1,5s", "36525d1s", "99999999999999999999d"})
    void refusesTheRestByName(String text) {
        assertThatThrownBy(() -> Durations.parse(text)).hasMessageStartingWith("'" + text + "' is ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.5s", "5m", "1h1s", "7d", "1d12h"})
    void writesExactlyWhatItReads(String text) {
        assertThat(TypedDurations.exact(Durations.parse(text))).isEqualTo(text);
    }

    @ParameterizedTest
    @CsvSource({"PT0.4S, 0s", "PT61S, 1m1s", "PT1H30M5S, 1h30m", "PT49H, 2d1h"})
    void writesTheTwoLargestUnits(Duration duration, String expected) {
        assertThat(Durations.format(duration)).isEqualTo(expected);
    }
}
