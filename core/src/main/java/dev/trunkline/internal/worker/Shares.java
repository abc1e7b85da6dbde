package dev.trunkline.internal.worker;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/** Divides a worker's free slots between its queues. */
final class Shares {
    private final List<Source> sources;
    private final boolean weighted;

    Shares(List<Source> sources) {
        this.sources = sources;
        weighted = sources.get(0).weight() > 0;
    }

    /**
     * Each slot is drawn by weight. The queues then get a second turn, in the order of another draw, to take the slots
     * that others had no messages for.
     */
    List<Claim.Turn> turns(int slots) {
        if (!weighted) {
            return sources.stream()
                    .map(source -> new Claim.Turn(source.queue(), slots))
                    .toList();
        }
        Map<String, Integer> drawn = new LinkedHashMap<>();
        for (int slot = 0; slot < slots; slot++) {
            drawn.merge(draw(sources).queue(), 1, Integer::sum);
        }
        List<Claim.Turn> turns = new ArrayList<>();
        drawn.forEach((queue, share) -> turns.add(new Claim.Turn(queue, share)));
        for (var left = new ArrayList<>(sources); !left.isEmpty(); ) {
            Source next = draw(left);
            left.remove(next);
            turns.add(new Claim.Turn(next.queue(), slots));
        }
        return turns;
    }

    private static Source draw(List<Source> from) {
        long ticket = ThreadLocalRandom.current()
                .nextLong(from.stream().mapToLong(Source::weight).sum());
        int index = 0;
        while (ticket >= from.get(index).weight()) {
            ticket -= from.get(index++).weight();
        }
        return from.get(index);
    }
}
