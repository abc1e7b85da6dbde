package dev.trunkline.examples.tracking;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.supplyAsync;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.trunkline.PermanentFailureException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.ToLongFunction;

/** The four ways to load ids. */
enum Way {
    /** Asks for each id when it is needed. */
    LAZY {
        @Override
        Ids start(Directory directory, Executor threads) {
            return events -> directory::idOf;
        }
    },

    /** Begins all of a batch's look-ups before it needs the first, so that their waits overlap. */
    PRE_FETCHED {
        @Override
        Ids start(Directory directory, Executor threads) {
            return events -> {
                Map<Name, CompletableFuture<Long>> underWay = new HashMap<>();
                for (Event event : events) {
                    for (Name name : event.names()) {
                        underWay.computeIfAbsent(name, unused -> supplyAsync(() -> directory.idOf(name), threads));
                    }
                }
                return name -> requireNonNull(underWay.get(name)).join();
            };
        }
    },

    /** Loads every name at the start, and never asks again. */
    PRE_CACHED {
        @Override
        Ids start(Directory directory, Executor threads) {
            Map<Name, Long> known = directory.all();
            return events -> name -> {
                Long id = known.get(name);
                if (id == null) {
                    throw new PermanentFailureException(name.text() + " was not known at the start");
                }
                return id;
            };
        }
    },

    /** Asks for a name the first time, and remembers the most used. */
    READ_THROUGH {
        @Override
        Ids start(Directory directory, Executor threads) {
            LoadingCache<Name, Long> cache =
                    Caffeine.newBuilder().maximumSize(2_000).build(directory::idOf);
            return events -> cache::get;
        }
    };

    interface Ids {
        /** Gives the ids of the names in these events. */
        ToLongFunction<Name> forBatch(List<Event> events);
    }

    abstract Ids start(Directory directory, Executor threads);

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
