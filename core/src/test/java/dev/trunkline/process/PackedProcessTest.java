package dev.trunkline.process;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The same on a packed queue. Those that send each message alone differ little, and are left to the long run. */
@Tag("packed")
class PackedProcessTest extends ProcessTest {
    @Override
    protected boolean packed() {
        return true;
    }

    @Override
    @Test
    @Tag("long")
    public void aWorkerThatThawsAfterItsLeaseIsInterruptedAndRefused() throws Exception {
        super.aWorkerThatThawsAfterItsLeaseIsInterruptedAndRefused();
    }

    @Override
    @Test
    @Tag("long")
    public void theTransactionOfAWorkerThatThawsAfterItsLeaseNeverCommits() throws Exception {
        super.theTransactionOfAWorkerThatThawsAfterItsLeaseNeverCommits();
    }

    @Override
    @Test
    @Tag("long")
    public void sigtermOnTheLastAttemptKeepsTheLeaseThroughTheGracePeriodAndCostsNoAttempt() throws Exception {
        super.sigtermOnTheLastAttemptKeepsTheLeaseThroughTheGracePeriodAndCostsNoAttempt();
    }

    @Override
    @ParameterizedTest
    @ValueSource(ints = {3600, -3600})
    @Tag("long")
    public void aWorkersClockThatIsAnHourOffChangesNothing(int seconds) throws Exception {
        super.aWorkersClockThatIsAnHourOffChangesNothing(seconds);
    }
}
