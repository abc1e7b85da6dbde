package dev.trunkline.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What a queue should do, with no database. Time is a counter, and delays and leases end only when told to. */
final class Model {
    enum State {
        READY,
        DELAYED,
        LEASED,
        LAPSED,
        DEAD
    }

    static final class Message {
        long id;
        int priority;
        State state;
        long position;
        int attempt;
        long token;
        boolean cancelled;
        String checkpoint;

        boolean hasHolder() {
            return state == State.LEASED || state == State.LAPSED;
        }
    }

    private static final Comparator<Message> CLAIM_ORDER = Comparator.<Message>comparingInt(
                    message -> message.state == State.LAPSED ? 0 : message.priority)
            .thenComparingLong(message -> message.position)
            .thenComparingLong(message -> message.id);

    private final int maxAttempts;
    private final Map<Long, Message> messages = new TreeMap<>();
    private long now;

    Model(int maxAttempts) {
        this.maxAttempts = maxAttempts;
    }

    void tick() {
        now++;
    }

    void send(long id, int priority, boolean delayed) {
        var message = new Message();
        message.id = id;
        message.priority = priority;
        enqueue(message, delayed);
        assertThat(messages.put(id, message))
                .as("the earlier owner of id " + id)
                .isNull();
    }

    /** The caller sets the tokens. */
    List<Message> receive(int max) {
        List<Message> claimed = new ArrayList<>();
        for (Message message : in(State.READY, State.LAPSED).sorted(CLAIM_ORDER).toList()) {
            if (claimed.size() == max) {
                break;
            }
            if (message.state == State.LAPSED && message.attempt >= maxAttempts) {
                bury(message);
            } else {
                message.state = State.LEASED;
                message.attempt++;
                claimed.add(message);
            }
        }
        return claimed;
    }

    boolean ack(long id, long token) {
        return settle(id, token, message -> messages.remove(id));
    }

    boolean fail(long id, long token, boolean delayed, boolean permanent) {
        return settle(id, token, message -> {
            if (permanent || message.attempt >= maxAttempts) {
                bury(message);
            } else {
                enqueue(message, delayed);
            }
        });
    }

    boolean release(long id, long token, boolean delayed) {
        return settle(id, token, message -> {
            message.attempt--;
            enqueue(message, delayed);
        });
    }

    String extend(long id, long token, boolean toNothing) {
        Message message = held(id, token);
        if (message == null) {
            return "lost";
        } else if (message.cancelled) {
            return "cancelled";
        }
        message.state = toNothing ? State.LAPSED : State.LEASED;
        message.position = now;
        return "held";
    }

    boolean checkpoint(long id, long token, String state) {
        Message message = held(id, token);
        if (message == null || message.cancelled) {
            return false;
        }
        message.checkpoint = state;
        return true;
    }

    boolean cancel(long id) {
        Message message = messages.get(id);
        if (message == null || message.cancelled || message.state == State.DEAD) {
            return false;
        }
        message.cancelled = true;
        if (message.state != State.LEASED) {
            messages.remove(id);
        }
        return true;
    }

    long redrive(Predicate<Long> chosen) {
        List<Message> revived =
                in(State.DEAD).filter(message -> chosen.test(message.id)).toList();
        for (Message message : revived) {
            message.attempt = 0;
            enqueue(message, false);
        }
        return revived.size();
    }

    long purge() {
        long purged = messages.values().stream()
                .filter(message -> message.state != State.DEAD && !message.cancelled)
                .count();
        messages.values().removeIf(message -> message.state != State.DEAD);
        return purged;
    }

    void endDelays() {
        in(State.DELAYED).forEach(message -> enqueue(message, false));
    }

    /** As the views should show them: id, state, attempt and checkpoint. */
    List<String> rows() {
        return messages.values().stream()
                .filter(message -> !message.cancelled)
                .map(message ->
                        message.id + "|" + shownState(message) + "|" + message.attempt + "|" + message.checkpoint)
                .toList();
    }

    private static String shownState(Message message) {
        return message.state == State.LAPSED ? "ready" : message.state.name().toLowerCase(Locale.ROOT);
    }

    private Stream<Message> in(State... states) {
        return messages.values().stream().filter(message -> List.of(states).contains(message.state));
    }

    private Message held(long id, long token) {
        Message message = messages.get(id);
        return message != null && message.hasHolder() && message.token == token ? message : null;
    }

    private boolean settle(long id, long token, Consumer<Message> change) {
        Message message = held(id, token);
        if (message == null) {
            return false;
        } else if (message.cancelled) {
            messages.remove(id);
            return false;
        }
        change.accept(message);
        return true;
    }

    private void enqueue(Message message, boolean delayed) {
        message.state = delayed ? State.DELAYED : State.READY;
        message.position = now;
    }

    private void bury(Message message) {
        message.state = State.DEAD;
    }
}
