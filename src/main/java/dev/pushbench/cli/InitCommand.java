package dev.pushbench.cli;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.report.Text;
import dev.pushbench.lab.targetfile.StarterFiles;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Iterator;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "init", description = "Writes a commented target file for a protocol and a URL.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class InitCommand implements Runnable {
    @Spec
    private CommandSpec command;

    @Parameters(
            index = "0",
            paramLabel = "PROTOCOL",
            completionCandidates = Protocols.class,
            description = "One of ${COMPLETION-CANDIDATES}.")
    private String protocol;

    @Parameters(
            index = "1",
            paramLabel = "URL",
            description = "Where clients connect. With no path, the protocol's usual one is taken.")
    private String url;

    @Option(
            names = "--out",
            paramLabel = "FILE",
            description = "The file to write, which must be new. Default: target.yaml.")
    private Path out = Path.of("target.yaml");

    @Override
    public void run() {
        String text = StarterFiles.text(protocol, url);
        try {
            Files.writeString(out, text, StandardOpenOption.CREATE_NEW);
        } catch (FileAlreadyExistsException e) {
            throw new LabException(out + " is already there, and is left as it is; name another file with --out", e);
        } catch (IOException e) {
            throw new LabException("cannot write " + out + " (" + e + "); name another file with --out", e);
        }
        String file = Text.printable(out.toString());
        command.commandLine()
                .getOut()
                .println("Wrote " + file + ". Fit it to your server, and try it with: pushbench check " + file);
    }

    static final class Protocols implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return StarterFiles.PROTOCOLS.iterator();
        }
    }
}
