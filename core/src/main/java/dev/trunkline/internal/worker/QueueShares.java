package dev.trunkline.internal.worker;

import dev.trunkline.internal.store.ClaimRequest;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/** Divides a worker's free slots between its queues. */
final class QueueShares {
    private final List<QueueSource> sources;
    private final boolean weighted;

    QueueShares(List<QueueSource> sources) {
        this.sources = sources;
        weighted = sources.get(0).weight() > 0;
    }

    /**
     * Each slot is drawn by weight. The queues then get a second share, in the order of another draw, to take the slots
     * that others had no messages for.
     */
    List<ClaimRequest.Share> of(int slots) {
        if (!weighted) {
            return sources.stream()
                    .map(source -> new ClaimRequest.Share(source.queue(), slots))
                    .toList();
        }
        Map<String, Integer> drawn = new LinkedHashMap<>();
        for (int slot = 0; slot < slots; slot++) {
            drawn.merge(draw(sources).queue(), 1, Integer::sum);
        }
        List<ClaimRequest.Share> shares = new ArrayList<>();
        drawn.forEach((queue, share) -> shares.add(new ClaimRequest.Share(queue, share)));
        for (var left = new ArrayList<>(sources); !left.isEmpty(); ) {
            QueueSource next = draw(left);
            left.remove(next);
            shares.add(new ClaimRequest.Share(next.queue(), slots));
        }
        return shares;
    }

    private static QueueSource draw(List<QueueSource> from) {
        long ticket = ThreadLocalRandom.current()
                .nextLong(from.stream().mapToLong(QueueSource::weight).sum());
        int index = 0;
        while (ticket >= from.get(index).weight()) {
            ticket -= from.get(index++).weight();
        }
        return from.get(index);
    }
}
