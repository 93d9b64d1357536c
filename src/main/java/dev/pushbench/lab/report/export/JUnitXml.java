package dev.pushbench.lab.report.export;

import dev.pushbench.lab.report.Gate;
import dev.pushbench.lab.report.Text;
import java.io.IOException;
import java.io.Writer;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Checks in the format of JUnit's reports, which build servers show as tests. */
final class JUnitXml {
    private final XMLStreamWriter xml;

    private JUnitXml(XMLStreamWriter xml) {
        this.xml = xml;
    }

    static void write(String plan, List<Gate.Suite> suites, Writer out) throws IOException {
        try {
            new JUnitXml(XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out)).document(plan, suites);
        } catch (XMLStreamException e) {
            throw new IOException(e);
        }
    }

    private void document(String plan, List<Gate.Suite> suites) throws XMLStreamException {
        xml.writeStartDocument("UTF-8", "1.0");
        open(0, "testsuites", plan);
        totals(suites);
        for (Gate.Suite suite : suites) {
            open(1, "testsuite", suite.name());
            totals(List.of(suite));
            for (Gate.Check check : suite.checks()) {
                testCase(suite, check);
            }
            close(1);
        }
        close(0);
        xml.writeCharacters("\n");
        xml.flush();
    }

    private void testCase(Gate.Suite suite, Gate.Check check) throws XMLStreamException {
        open(2, "testcase", check.name());
        xml.writeAttribute("classname", Text.printable(suite.name()));
        xml.writeStartElement(
                switch (check.status()) {
                    case PASSED -> "system-out";
                    case FAILED -> "failure";
                    case ERROR -> "error";
                    case SKIPPED -> "skipped";
                });
        if (check.status() != Gate.Status.PASSED) {
            xml.writeAttribute("message", Text.printable(check.message()));
        }
        // Some servers show the attribute, and others the text.
        xml.writeCharacters(Text.printable(check.message()));
        xml.writeEndElement();
        xml.writeEndElement();
    }

    private void totals(List<Gate.Suite> suites) throws XMLStreamException {
        List<Gate.Status> all = suites.stream()
                .flatMap(suite -> suite.checks().stream())
                .map(Gate.Check::status)
                .toList();
        xml.writeAttribute("tests", String.valueOf(all.size()));
        xml.writeAttribute("failures", String.valueOf(Collections.frequency(all, Gate.Status.FAILED)));
        xml.writeAttribute("errors", String.valueOf(Collections.frequency(all, Gate.Status.ERROR)));
        xml.writeAttribute("skipped", String.valueOf(Collections.frequency(all, Gate.Status.SKIPPED)));
        xml.writeAttribute(
                "time",
                String.format(
                        Locale.ROOT,
                        "%.3f",
                        suites.stream().mapToDouble(Gate.Suite::seconds).sum()));
    }

    private void open(int depth, String element, String name) throws XMLStreamException {
        xml.writeCharacters("\n" + "  ".repeat(depth));
        xml.writeStartElement(element);
        xml.writeAttribute("name", Text.printable(name));
    }

    private void close(int depth) throws XMLStreamException {
        xml.writeCharacters("\n" + "  ".repeat(depth));
        xml.writeEndElement();
    }
}
