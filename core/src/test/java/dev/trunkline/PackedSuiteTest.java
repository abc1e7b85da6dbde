package dev.trunkline;

import dev.trunkline.process.ProcessTest;
import dev.trunkline.sql.ArchiveTest;
import dev.trunkline.sql.BadInputTest;
import dev.trunkline.sql.ConcurrentKeyTest;
import dev.trunkline.sql.ConcurrentTest;
import dev.trunkline.sql.CostTest;
import dev.trunkline.sql.DeliveryTest;
import dev.trunkline.sql.FloorTest;
import dev.trunkline.sql.KeyTest;
import dev.trunkline.sql.LimitTest;
import dev.trunkline.sql.QueueTest;
import dev.trunkline.sql.RetryTest;
import dev.trunkline.sql.UniqueKeyTest;
import org.junit.jupiter.api.Nested;

/** The behaviour tests again, on a packed queue. */
class PackedSuiteTest {
    @Nested
    class Deliveries extends DeliveryTest {
        @Override
        protected boolean packed() {
            return true;
        }
    }

    @Nested
    class Retries extends RetryTest {
        @Override
        protected boolean packed() {
            return true;
        }
    }

    @Nested
    class Queues extends QueueTest {
        @Override
        protected boolean packed() {
            return true;
        }
    }

    @Nested
    class BadInput extends BadInputTest {
        @Override
        protected boolean packed() {
            return true;
        }
    }

    @Nested
    class Floor extends FloorTest {
        @Override
        protected boolean packed() {
            return true;
        }
    }

    @Nested
    class Costs extends CostTest {
        @Override
        protected boolean packed() {
            return true;
        }
    }

    @Nested
    class Concurrency extends ConcurrentTest {
        @Override
        protected boolean packed() {
            return true;
        }
    }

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
    class Processes extends ProcessTest {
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
    class Keys extends KeyTest {
        @Override
        protected boolean packed() {
            return true;
        }
    }

    @Nested
    class UniqueKeys extends UniqueKeyTest {
        @Override
        protected boolean packed() {
            return true;
        }
    }

    @Nested
    class Limits extends LimitTest {
        @Override
        protected boolean packed() {
            return true;
        }
    }

    @Nested
    class Archives extends ArchiveTest {
        @Override
        protected boolean packed() {
            return true;
        }
    }

    @Nested
    class ConcurrentKeys extends ConcurrentKeyTest {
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
