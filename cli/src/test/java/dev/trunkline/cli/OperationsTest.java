package dev.trunkline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Locale;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test begins with message 1 archived, 2 to 4 dead, 5 leased and 6 ready. */
class OperationsTest extends QueueFixture {
    private static final String AT_FIRST = "1 archived, 2 dead, 3 dead, 4 dead, 5 leased, 6 ready";

    @BeforeEach
    void fillQueue() throws Exception {
        execute("""
                select trunkline.create_queue('Q', '{"archive_for": "1 day", "lease": "1 hour"}');
                select trunkline.send_batch('Q', '{10,20,30,40}', unique_keys => '{a,b,c,d}');
                select trunkline.ack('Q', id, token) from trunkline.receive('Q')""");
        failAll();
        execute("select trunkline.send_batch('Q', '{50,60}'); select trunkline.receive('Q')");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            purge Q         | 2 messages from Q     | 1 archived, 2 dead, 3 dead, 4 dead
            cancel Q 5 5    | 1 message from Q      | 1 archived, 2 dead, 3 dead, 4 dead, 6 ready
            discard Q 2 4   | 2 dead letters from Q | 1 archived, 3 dead, 5 leased, 6 ready
            discard Q --all | 3 dead letters from Q | 1 archived, 5 leased, 6 ready
            drop Q          | queue Q (2 messages, 3 dead letters, 1 archived message) |
            """)
    void destructiveCommandSaysHowMuchAndAsks(String command, String amount, String left) throws Exception {
        cli.pipe(new byte[] {'y', '\n'}, words(command)).isRefused(2, named("would remove " + amount), "Add --yes");
        for (String answer : new String[] {"n\n", "\n", "", "yesterday\n"}) {
            assertThat(cli.type(answer, words(command)))
                    .isEqualTo(new Cli.Result(
                            1,
                            "",
                            named("This will remove " + amount + ". Go on? [y/N] trunkline: nothing was removed\n")));
        }
        assertThat(states()).isEqualTo(AT_FIRST);

        cli.type("Y\n", words(command)).output();
        assertThat(states()).isEqualTo(left);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            purge Q --yes        | {"removed":2}
            cancel Q 5 6 -y      | {"removed":2}
            discard Q --all -y   | {"removed":3}
            redrive Q --all      | {"redriven":3}
            replay Q 1           | {"sent":1}
            """)
    void programGetsTheCountAndNoQuestion(String command, String json) {
        assertThat(run(command + " --json")).isEqualTo(new Cli.Result(0, json + "\n", ""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"purge Q", "discard Q --all"})
    void nothingToRemoveNeedsNoConsent(String command) {
        run(command + " --yes").output();
        assertThat(run(command + " --json").output()).isEqualTo("{\"removed\":0}\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            cancel Q 6 2 9 -y       | 1 | waiting message with id 2, 9. Nothing was changed
            discard Q 2 6 -y        | 1 | no dead letter with id 6
            redrive Q 2 6           | 1 | no dead letter with id 6
            replay Q 1 2            | 1 | no archived message with id 2
            show Q 9                | 1 | has no message 9
            discard Q -y            | 2 | either the ids of dead letters, or --all
            discard Q 2 --all -y    | 2 | either the ids of dead letters, or --all
            redrive Q               | 2 | either the ids of dead letters, or --all
            cancel Q -y             | 2 | ID
            replay Q                | 2 | or --since
            replay Q 1 --until 1h   | 2 | or --since
            replay Q --since monday | 2 | 'monday' is not a duration
            replay Q --since 1/2/30 | 2 | '1/2/30' is not a date
            replay Q --since 1h --until 2h | 2 | is not a range of time
            dead Q --max 0          | 2 | --max is 0
            """)
    void mistakeIsNamedAndChangesNothing(String command, int exitCode, String message) throws Exception {
        run(command).isRefused(exitCode, message);
        assertThat(states()).isEqualTo(AT_FIRST);
    }

    @Test
    void deadListsFiltersAndPages() {
        Cli.Result page = cli.run("dead", queue.toUpperCase(Locale.ROOT), "--max", "2");
        assertThat(page.output().lines())
                .satisfiesExactly(
                        line -> assertThat(line).matches("ID +ATTEMPTS +DIED +BODY +ERROR"),
                        line -> assertThat(line).matches("2 +1  \\d{4}-\\S+ \\S+ +20  failed on 20"),
                        line -> assertThat(line).endsWith("failed on 30"));
        assertThat(page.err()).isEqualTo("There are more. Add --after 3.\n");

        Cli.Result rest = run("dead Q --max 1 --after 3 --json");
        assertThat(rest.output()).hasLineCount(1).contains("\"id\":4,", "\"body\":40,", "\"error\":\"failed on 40\"");
        assertThat(rest.err()).isEmpty();

        assertThat(cli.run("dead", queue, "--error", "ON 3", "--json").output())
                .hasLineCount(1)
                .contains("\"id\":3,");
        assertThat(run("dead Q --error %").err()).contains("has no such dead letters");
    }

    @Test
    void redriveLeavesWhatWouldCollideAndSaysSo() throws Exception {
        run("redrive Q 2").output();
        run("send Q 70 --unique-key c").output();

        Cli.Result result = run("redrive Q --all");
        assertThat(result.exitCode()).isOne();
        assertThat(result.err()).contains("Put 1 dead letter back", "1 dead letter did not go back");
        assertThat(states()).isEqualTo("1 archived, 2 ready, 3 dead, 4 ready, 5 leased, 6 ready, 7 ready");
    }

    @ParameterizedTest
    @CsvSource({
        "--since 1h, 1",
        "--since 2h --until 1h, 0",
        "--since 2001-01-31, 1",
        "--since 2001-01-31 --until 2002-01-31T09:00Z, 0"
    })
    void replayTakesARangeOfTime(String range, int sent) throws Exception {
        assertThat(run("replay Q --json " + range).output()).isEqualTo("{\"sent\":" + sent + "}\n");
        assertThat(bodies()).filteredOn("10"::equals).hasSize(sent);
    }

    @Test
    void pausedQueueDeliversNothingUntilItIsResumed() {
        run("pause Q").output();
        assertThat(run("receive Q").output()).isEmpty();
        assertThat(run("stats Q").output()).endsWith(" yes\n");

        run("resume Q").output();
        assertThat(run("stats Q --json").output()).contains("\"paused\":false");
        assertThat(run("receive Q").output()).contains("\"body\":60");
    }

    @ParameterizedTest
    @CsvSource({"1, archived", "2, dead", "5, leased", "6, ready"})
    void showFindsAMessageInAnyStateAndLeavesItThere(int id, String state) throws Exception {
        assertThat(run("show Q " + id).output().lines()).contains("state        " + state, "body         " + id + "0");
        assertThat(run("show Q " + id + " --json").output())
                .hasLineCount(1)
                .contains("\"state\":\"" + state + "\"", "\"body\":" + id + "0,");
        assertThat(states()).isEqualTo(AT_FIRST);
    }

    @Test
    void showGivesEachErrorInFull() throws Exception {
        execute("""
                select trunkline.fail('Q', id, token, e'first\\n  at here', retry_in => '0') from trunkline.receive('Q');
                select trunkline.fail('Q', id, token, 'second') from trunkline.receive('Q')""");
        assertThat(run("show Q 6").output())
                .containsPattern("error +attempt 1, .*\n {13}first\n {15}at here\nerror +attempt 2, .*\n {13}second\n");
    }

    @Test
    void showKnowsAMessageThatIsKeptForEver() throws Exception {
        run("create Q --archive-for off").output();
        execute("select trunkline.archive('Q', id, token) from trunkline.receive('Q')");
        assertThat(run("show Q 6").output()).contains("expires at   never");
    }

    @Test
    void rolesNeedOnlyTheirAccess() throws Exception {
        Cli sender = role("sender", "send");
        sender.pipe(new byte[] {'a'}, words("send Q --lines")).output();
        sender.run(words("send Qx 1")).isRefused(1, "does not exist");
        sender.run(words("purge Q --yes")).isRefused(1, "permission denied");

        Cli operator = role("operator", "read", "manage");
        for (String command :
                new String[] {"dead Q", "show Q 1", "redrive Q 2", "replay Q 1", "cancel Q 6 -y", "drop Q -y"}) {
            operator.run(words(command)).output();
        }
        assertThat(states()).isNull();
    }

    private Cli role(String name, String... accesses) throws Exception {
        execute("create role cli_" + name + " login password 'x'");
        for (String access : accesses) {
            execute("select trunkline.grant_access('cli_" + name + "', '" + access + "')");
        }
        return new Cli(cli.url().replaceFirst("\\?.*", "?user=cli_" + name + "&password=x"));
    }

    private String states() throws Exception {
        return query("""
                select string_agg(id || ' ' || state, ', ' order by id)
                  from (select queue, id, state from trunkline.messages
                        union all select queue, id, state from trunkline.dead_letters
                        union all select queue, id, state from trunkline.archived) m
                 where queue = 'Q'""");
    }
}
