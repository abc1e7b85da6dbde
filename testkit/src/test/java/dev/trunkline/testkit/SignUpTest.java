package dev.trunkline.testkit;

import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trunkline.MessageQueue;
import dev.trunkline.Trunkline;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The example in the manual. */
class SignUpTest {
    @RegisterExtension
    final TrunklineExtension queues = TrunklineExtension.embedded();

    @Test
    void aNewUserIsWelcomedAndLaterAskedForFeedback() {
        var signUp = new SignUp(queues.trunkline()); // starts its worker, as in production

        signUp.register("ada");
        assertThat(queues.sent("mails", Mail.class)).extracting(Mail::subject).containsExactly("Welcome", "Feedback?");

        queues.runDue();
        assertThat(signUp.delivered).containsExactly(new Mail("ada", "Welcome"));

        queues.skip(ofDays(3));
        queues.runDueTwice();
        assertThat(signUp.delivered).containsExactly(new Mail("ada", "Welcome"), new Mail("ada", "Feedback?"));
    }

    record Mail(String to, String subject) {}

    static final class SignUp {
        final List<Mail> delivered = new ArrayList<>();
        private final Set<String> seen = new HashSet<>();
        private final MessageQueue<Mail> mails;

        SignUp(Trunkline trunkline) {
            mails = trunkline.queue("mails", Mail.class);
            mails.worker().start(delivery -> {
                if (seen.add(delivery.idempotencyKey())) {
                    delivered.add(delivery.body());
                }
            });
        }

        void register(String user) {
            mails.send(new Mail(user, "Welcome"));
            mails.send(new Mail(user, "Feedback?"), options -> options.delay(ofDays(3)));
        }
    }
}
