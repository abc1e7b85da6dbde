package dev.trunkline;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

/** The tests of the Java API again, on a packed queue. */
@Tag("packed")
class PackedJavaTest {
    @Nested
    class Sends extends SendTest {
        @Override
        protected boolean packed() {
            return true;
        }
    }

    @Nested
    class Pulls extends PullTest {
        @Override
        protected boolean packed() {
            return true;
        }
    }

    @Nested
    @Tag("long")
    class Handlers extends HandlerTest {
        @Override
        protected boolean packed() {
            return true;
        }
    }

    @Nested
    @Tag("long")
    class Workers extends WorkerTest {
        @Override
        protected boolean packed() {
            return true;
        }
    }

    @Nested
    class Batches extends BatchTest {
        @Override
        protected boolean packed() {
            return true;
        }
    }

    @Nested
    class Transactions extends TransactionTest {
        @Override
        protected boolean packed() {
            return true;
        }
    }

    @Nested
    class AsyncSends extends SendAsyncTest {
        @Override
        protected boolean packed() {
            return true;
        }
    }

    @Nested
    @Tag("long")
    class Features extends FeatureTest {
        @Override
        protected boolean packed() {
            return true;
        }
    }
}
