package dev.trunkline;

import dev.trunkline.sql.ArchiveTest;
import dev.trunkline.sql.BadInputTest;
import dev.trunkline.sql.ConcurrentKeyTest;
import dev.trunkline.sql.ConcurrentTest;
import dev.trunkline.sql.DeliveryTest;
import dev.trunkline.sql.FloorTest;
import dev.trunkline.sql.KeyTest;
import dev.trunkline.sql.LimitTest;
import dev.trunkline.sql.LostSequenceTest;
import dev.trunkline.sql.QueueTest;
import dev.trunkline.sql.RetryTest;
import dev.trunkline.sql.UniqueKeyTest;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

/** The tests of the SQL again, on a packed queue. */
@Tag("packed")
class PackedSqlTest {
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
    class Concurrency extends ConcurrentTest {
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

    /** Keyed messages are never packed, so a short run leaves these to {@link Keys} and the model. */
    @Tag("long")
    @Nested
    class ConcurrentKeys extends ConcurrentKeyTest {
        @Override
        protected boolean packed() {
            return true;
        }
    }

    @Nested
    class LostSequences extends LostSequenceTest {
        @Override
        protected boolean packed() {
            return true;
        }
    }
}
