package dev.trunkline.examples.tracking;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class TourTest {
    private static String tour;

    /** The tour itself throws if a way's rows differ from the events that were sent. */
    @BeforeAll
    static void run() throws Exception {
        var output = new ByteArrayOutputStream();
        Tour.run(500, new PrintStream(output, true, UTF_8));
        tour = output.toString(UTF_8);
    }

    @Test
    void eachWayMakesTheQueriesThatItShould() {
        assertThat(queriesPerEvent(Way.LAZY)).isEqualTo(3);
        assertThat(queriesPerEvent(Way.PRE_FETCHED)).isLessThan(3);
        assertThat(queriesPerEvent(Way.READ_THROUGH)).isPositive().isLessThan(queriesPerEvent(Way.PRE_FETCHED));
        assertThat(queriesPerEvent(Way.PRE_CACHED)).isEqualTo(3.0 / 500);
    }

    @Test
    void newNameIsADeadLetterOnlyWhenPreCachedAndCanBeRedriven() {
        assertThat(tour)
                .containsOnlyOnce("dead letter")
                .containsSubsequence(
                        "lazy          stored 2",
                        "pre-fetched   stored 2",
                        "pre-cached    stored 1",
                        "pre-cached@example.com was not known at the start",
                        "a redrive: stored 2",
                        "read-through  stored 2");
    }

    private static double queriesPerEvent(Way way) {
        String row = tour.lines()
                .filter(line -> line.startsWith(way + " "))
                .findFirst()
                .orElseThrow();
        return Double.parseDouble(row.split(" +", -1)[2]);
    }
}
