package dev.pushbench.server.config;

import java.util.stream.Collectors;
import org.springframework.boot.context.properties.bind.UnboundConfigurationPropertiesException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/** Words a misspelt setting, which Spring Boot would call "left unbound", and keeps its value out of the log. */
@Order(Ordered.HIGHEST_PRECEDENCE)
final class UnknownSettings extends AbstractFailureAnalyzer<UnboundConfigurationPropertiesException> {
    @Override
    protected FailureAnalysis analyze(Throwable failure, UnboundConfigurationPropertiesException cause) {
        String names = cause.getUnboundProperties().stream()
                .map(property -> property.getName().toString())
                .collect(Collectors.joining(", "));
        return new FailureAnalysis(
                "Unknown setting: " + names, "Correct or remove it. docs/configuration.md lists the settings.", cause);
    }
}
