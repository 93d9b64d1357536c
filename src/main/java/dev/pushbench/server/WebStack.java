package dev.pushbench.server;

import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.EnvironmentPostProcessor;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.AutoConfigurationImportFilter;
import org.springframework.boot.autoconfigure.AutoConfigurationMetadata;
import org.springframework.context.EnvironmentAware;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.type.classreading.MetadataReader;
import org.springframework.core.type.classreading.MetadataReaderFactory;
import org.springframework.core.type.filter.TypeFilter;

/**
 * The jar holds two web stacks, and {@code pushbench.engine} picks one before any bean exists. The other one's
 * components and auto-configurations are left out.
 */
final class WebStack implements EnvironmentPostProcessor, AutoConfigurationImportFilter, TypeFilter, EnvironmentAware {
    private static final String SERVLET = "dev.pushbench.server.servlet.";
    private static final Pattern COMMON =
            Pattern.compile("dev\\.pushbench\\.server\\.((metrics|page|request)\\.)?[\\w$]+");
    private static final Pattern SERVLET_AUTO_CONFIGURATION =
            Pattern.compile("org\\.springframework\\.boot\\.(servlet|tomcat|webmvc|websocket)\\.");
    private static final Pattern REACTIVE_AUTO_CONFIGURATION =
            Pattern.compile("org\\.springframework\\.boot\\.(reactor\\.netty|webflux)\\.");

    private boolean servlet;

    @Override
    public void setEnvironment(Environment environment) {
        servlet = environment.getProperty("pushbench.engine", "").strip().equalsIgnoreCase("servlet");
    }

    @Override
    public void postProcessEnvironment(ConfigurableEnvironment environment, SpringApplication application) {
        setEnvironment(environment);
        Map<String, Object> type = Map.of("spring.main.web-application-type", servlet ? "servlet" : "reactive");
        environment.getPropertySources().addFirst(new MapPropertySource("pushbench.engine", type));
    }

    /** Which auto-configurations may apply. */
    @Override
    public boolean[] match(@Nullable String[] names, AutoConfigurationMetadata metadata) {
        Pattern other = servlet ? REACTIVE_AUTO_CONFIGURATION : SERVLET_AUTO_CONFIGURATION;
        boolean[] kept = new boolean[names.length];
        for (int i = 0; i < names.length; i++) {
            String name = names[i];
            kept[i] = name == null || !other.matcher(name).lookingAt();
        }
        return kept;
    }

    /** Whether a component belongs to the other stack. */
    @Override
    public boolean match(MetadataReader component, MetadataReaderFactory readers) {
        String name = component.getClassMetadata().getClassName();
        return !COMMON.matcher(name).matches() && name.startsWith(SERVLET) != servlet;
    }
}
