package dev.trunkline.faults;

import dev.trunkline.faults.Fault.Target;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Deals faults from a shuffled deck, so that each kind comes as often as any other. */
final class Plan {
    private Plan() {}

    record Blow(Fault fault, Actor victim, int afterMillis, int forMillis) {
        @Override
        public String toString() {
            boolean personal = fault.target == Target.PROCESS || fault.target == Target.ACTOR;
            return fault + (personal ? " of " + victim.part.name() : "");
        }
    }

    /** Every fault once, in steps of one to three that overlap. */
    static List<List<Blow>> deal(List<Actor> actors, Random random) {
        List<Fault> deck = new ArrayList<>(List.of(Fault.values()));
        Collections.shuffle(deck, random);
        List<List<Blow>> steps = new ArrayList<>();
        while (!deck.isEmpty()) {
            List<Actor> free = new ArrayList<>(actors);
            Collections.shuffle(free, random);
            List<Blow> step = new ArrayList<>();
            for (int size = 1 + random.nextInt(3); step.size() < size && !deck.isEmpty() && fits(deck.get(0), step); ) {
                Fault fault = deck.remove(0);
                Actor victim = free.stream()
                        .filter(actor -> fault.target != Target.PROCESS || !actor.part.spared())
                        .findFirst()
                        .orElseThrow();
                free.remove(victim);
                step.add(new Blow(fault, victim, random.nextInt(1000), 300 + random.nextInt(3500)));
            }
            steps.add(step);
        }
        return steps;
    }

    private static boolean fits(Fault fault, List<Blow> step) {
        return step.stream()
                .map(blow -> blow.fault().target)
                .noneMatch(other -> other == Target.EVERYTHING
                        || fault.target == Target.EVERYTHING
                        || (other == Target.SERVER && fault.target == Target.SERVER));
    }
}
