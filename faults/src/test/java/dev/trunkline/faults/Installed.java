package dev.trunkline.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.trunkline.faults.rig.Bouncer;
import java.nio.file.Files;
import java.nio.file.Path;

/** The embedded PostgreSQL cannot make a standby or a dump, so these tests need an installed one, and PgBouncer. */
final class Installed {
    private Installed() {}

    /** Without them the test is skipped, or fails if {@code CI=true}. */
    static Path postgres() {
        String folder = System.getenv("TRUNKLINE_TEST_PG_BIN");
        boolean present = folder != null && Files.isExecutable(Bouncer.PROGRAM);
        String missing = "it needs TRUNKLINE_TEST_PG_BIN and " + Bouncer.PROGRAM;
        if ("true".equals(System.getenv("CI"))) {
            assertThat(present).as(missing).isTrue();
        }
        assumeTrue(present, missing);
        return Path.of(folder);
    }
}
