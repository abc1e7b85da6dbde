package dev.trunkline.cli;

import dev.trunkline.TrunklineException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IExecutionExceptionHandler;
import picocli.CommandLine.IParameterExceptionHandler;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns whatever went wrong into a message and an exit code. Only a bug gets a stack trace. */
final class Errors implements IParameterExceptionHandler, IExecutionExceptionHandler {
    private static final Pattern PASSWORD = Pattern.compile("(?i)(://[^:/]*:).*(?=@)|(password=)[^&\\n]*");

    private final Shell shell;

    Errors(Shell shell) {
        this.shell = shell;
    }

    @Override
    public int handleParseException(ParameterException mistake, String[] arguments) {
        CommandLine command = mistake.getCommandLine();
        if (arguments.length == 0) {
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
        if (problem instanceof IllegalArgumentException) {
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

    /** Messages quote arguments, and a URL in the wrong place is an argument like any other. */
    int report(int exitCode, String message) {
        shell.err().println("trunkline: " + PASSWORD.matcher(message).replaceAll("$1$2***"));
        return exitCode;
    }
}
