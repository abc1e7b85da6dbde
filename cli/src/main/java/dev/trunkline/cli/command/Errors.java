package dev.trunkline.cli.command;

import dev.trunkline.TrunklineException;
import dev.trunkline.cli.shell.Failure;
import dev.trunkline.cli.shell.Shell;
import dev.trunkline.internal.db.SqlErrors;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IExecutionExceptionHandler;
import picocli.CommandLine.IParameterExceptionHandler;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns whatever went wrong into a message and an exit code. Only a bug gets a stack trace. */
public final class Errors implements IParameterExceptionHandler, IExecutionExceptionHandler {
    /** What a shell reports for a program that SIGPIPE has ended. */
    public static final int CLOSED_PIPE = 141;

    private final Shell shell;

    public Errors(Shell shell) {
        this.shell = shell;
    }

    @Override
    public int handleParseException(ParameterException mistake, String[] arguments) {
        CommandLine command = mistake.getCommandLine();
        if ("Missing required subcommand".equals(mistake.getMessage())) {
            command.usage(shell.err());
            return ExitCode.USAGE;
        }
        report(ExitCode.USAGE, String.valueOf(mistake.getMessage()));
        UnmatchedArgumentException.printSuggestions(mistake, shell.err());
        shell.err().println("See `" + command.getCommandSpec().qualifiedName() + " --help`.");
        return ExitCode.USAGE;
    }

    @Override
    public int handleExecutionException(Exception problem, CommandLine command, ParseResult parsed) {
        if (shell.pipeIsClosed()) {
            return CLOSED_PIPE;
        }
        if (problem instanceof TrunklineException refusal
                && SqlErrors.unknownQueue(refusal)
                && command.getCommand() instanceof Subcommand subcommand) {
            return report(ExitCode.SOFTWARE, QueueNames.withAdvice(String.valueOf(problem.getMessage()), subcommand));
        }
        if (problem instanceof IllegalArgumentException || problem instanceof CommandLine.TypeConversionException) {
            return report(ExitCode.USAGE, String.valueOf(problem.getMessage()));
        }
        if (problem instanceof Failure || problem instanceof TrunklineException) {
            return report(ExitCode.SOFTWARE, String.valueOf(problem.getMessage()));
        }
        if (problem instanceof IOException || problem instanceof UncheckedIOException) {
            return report(ExitCode.SOFTWARE, problem.toString());
        }
        var trace = new StringWriter();
        problem.printStackTrace(new PrintWriter(trace));
        return report(ExitCode.SOFTWARE, trace.toString());
    }

    public int report(int exitCode, String message) {
        shell.say("trunkline: " + message);
        return exitCode;
    }
}
