package dev.trunkline.spring.shop;

import dev.trunkline.MessageQueue;
import dev.trunkline.Trunkline;
import dev.trunkline.spring.QueueHandler;
import jakarta.persistence.EntityManager;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** The application in the manual. */
@SpringBootApplication
class Shop {
    record OrderPlaced(long orderId) {}

    record PageView(String path) {}

    @Service
    static class Checkout {
        private final EntityManager entities;
        private final MessageQueue<OrderPlaced> invoices;

        Checkout(EntityManager entities, Trunkline trunkline) {
            this.entities = entities;
            invoices = trunkline.queue("invoices", OrderPlaced.class);
        }

        @Transactional
        void place(Purchase order) {
            entities.persist(order);
            invoices.send(new OrderPlaced(order.id)); // commits or rolls back with the order
        }

        @QueueHandler(value = "invoices", concurrency = 4)
        @Transactional // commits with the acknowledgement: exactly once
        void invoice(OrderPlaced placed) {
            entities.find(Purchase.class, placed.orderId()).invoices++;
        }
    }

    @Service
    static class Statistics {
        final AtomicInteger views = new AtomicInteger();

        @QueueHandler(value = "page-views", batchSize = 5000, batchWait = "500ms")
        void count(List<PageView> batch) {
            views.addAndGet(batch.size());
        }
    }
}
