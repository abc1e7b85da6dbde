package dev.trunkline;

import org.junit.jupiter.api.Nested;

/** The tests of the Java API again, on a packed queue. */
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
    class Handlers extends HandlerTest {
        @Override
        protected boolean packed() {
            return true;
        }
    }

    @Nested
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
    class Features extends FeatureTest {
        @Override
        protected boolean packed() {
            return true;
        }
    }
}
