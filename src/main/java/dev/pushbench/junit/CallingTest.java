package dev.pushbench.junit;

import java.lang.StackWalker.StackFrame;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Names a load and its folder after the test that runs it. */
final class CallingTest {
    private static final Map<String, Integer> LOADS = new ConcurrentHashMap<>();

    private CallingTest() {}

    /** Such as {@code ChatTest.nothingIsLost}. Outside JUnit, the method that called {@link Load#run}. */
    static String name() {
        List<StackFrame> callers = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(frames -> frames.dropWhile(frame -> frame.getDeclaringClass() == CallingTest.class
                                || frame.getDeclaringClass() == Load.class)
                        .toList());
        StackFrame test =
                callers.stream().filter(CallingTest::isTest).findFirst().orElse(callers.get(0));
        return test.getClassName().replaceFirst(".*\\.", "") + "." + test.getMethodName();
    }

    private static boolean isTest(StackFrame frame) {
        try {
            return Stream.of(frame.getDeclaringClass().getDeclaredMethods())
                    .filter(method -> method.getName().equals(frame.getMethodName()))
                    .flatMap(method -> Stream.of(method.getAnnotations()))
                    .anyMatch(
                            annotation -> annotation.annotationType().getName().startsWith("org.junit."));
        } catch (LinkageError namesAMissingClass) {
            return false;
        }
    }

    /** Under Maven's or Gradle's output. A test's further loads are numbered, and the next build writes over them. */
    static Path newFolder(String name) {
        String safe = name.replaceAll("[^\\w.]+", "-");
        int number = LOADS.merge(safe, 1, Integer::sum);
        return Path.of(isGradle() ? "build" : "target", "pushbench", number == 1 ? safe : safe + "-" + number);
    }

    /** What runs the test again. */
    static String command(String name) {
        return isGradle() ? "gradle test --tests '" + name + "'" : "mvn test -Dtest='" + name.replace('.', '#') + "'";
    }

    private static boolean isGradle() {
        return !Files.isDirectory(Path.of("target")) && Files.isDirectory(Path.of("build"));
    }
}
