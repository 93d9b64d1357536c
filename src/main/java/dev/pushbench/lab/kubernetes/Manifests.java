package dev.pushbench.lab.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import com.samskivert.mustache.Mustache;
import dev.pushbench.lab.LabException;
import dev.pushbench.lab.plan.Options;
import dev.pushbench.lab.plan.Plan;
import dev.pushbench.lab.plan.Planner;
import dev.pushbench.lab.plan.RunSpec;
import dev.pushbench.lab.plan.Setting;
import dev.pushbench.lab.plan.Workers;
import dev.pushbench.lab.worker.WorkerKeys;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apiguardian.api.API;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** The objects that run a plan: a Job for the controller, an Indexed Job of workers with their Service, and their files. */
@API(status = INTERNAL)
public final class Manifests {
    private static final int PORT = 7800;

    /** Beside its clients' heap a worker has their sockets' buffers, and a JVM. */
    private static final int KILOBYTES_PER_SOCKET = 40;

    private static final int BASE_MEBIBYTES = 1024;
    private static final Duration TIME_TO_START = Duration.ofMinutes(30);
    private static final Duration TIME_TO_SEARCH = Duration.ofHours(24);

    /** All that a user wrote goes in as JSON, which YAML reads as it stands. */
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .build();

    /**
     * What the user asks for.
     *
     * @param name what the objects' names begin with
     * @param cores for each worker
     */
    public record Order(Path plan, int workers, String name, String image, int cores, boolean quick) {}

    private Manifests() {}

    /** Each call makes new keys. The variables are those that target files may name. */
    public static String of(Order order, Map<String, String> variables) {
        check(order);
        String workers = IntStream.range(0, order.workers)
                .mapToObj(index -> order.name + "-worker-" + index + "." + order.name + ":" + PORT)
                .collect(Collectors.joining(","));
        Plan plan = Planner.plan(new Options(Map.of(
                Options.PLAN,
                order.plan.toAbsolutePath().toString(),
                Options.QUICK,
                String.valueOf(order.quick),
                Setting.WORKERS.key(),
                workers)));
        PlanBundle bundle = PlanBundle.of(order.plan, plan, variables);
        Map<String, Object> values = new HashMap<>(Map.of(
                "name",
                order.name,
                "image",
                json(order.image),
                "workers",
                order.workers,
                "port",
                PORT,
                "cpu",
                order.cores,
                "memory",
                mebibytes(plan, order.workers),
                "deadline",
                deadline(plan).toSeconds(),
                "plan",
                json(bundle.planText())));
        // Kubernetes would take $(NAME) in an argument for a variable.
        values.put(
                "arguments",
                json(List.of(
                        "--plan=/plan/" + bundle.planPath().replace("$", "$$"),
                        "--quick=" + order.quick,
                        "--workers=" + workers,
                        "--worker-keys=/keys",
                        "--worker-wait=10m",
                        "--out=/tmp/result")));
        addSecrets(order.name, bundle, values);
        return Mustache.compiler().escapeHTML(false).compile(template()).execute(values);
    }

    private static void check(Order order) {
        if (!order.name.matches("[a-z]([a-z\\d-]{0,13}[a-z\\d])?")) {
            throw new LabException("name: use up to 15 small letters, digits and dashes, beginning with a letter");
        }
        if (!order.image.matches("[\\w][\\w./:@-]{0,500}")) {
            throw new LabException("image: write it as in registry.example.test/pushbench-lab:1");
        }
        if (order.workers < 1 || order.workers > Workers.MOST || order.cores < 1 || order.cores > 256) {
            throw new LabException("use 1 to " + Workers.MOST + " workers, each with 1 to 256 cores");
        }
        if (!Files.isRegularFile(order.plan)) {
            throw new LabException("plan: there is no file " + order.plan
                    + "; 'pushbench plans NAME' prints a built-in one, to which you add your server's url");
        }
    }

    private static long mebibytes(Plan plan, int workers) {
        long sockets = plan.cells().stream()
                .map(cell -> cell.isSearch() ? cell.with(Setting.CLIENTS, String.valueOf(cell.searchLimit())) : cell)
                .mapToLong(RunSpec::sockets)
                .max()
                .orElseThrow();
        return BASE_MEBIBYTES + sockets / workers * KILOBYTES_PER_SOCKET / 1024;
    }

    /** After it Kubernetes ends the pods, whatever has become of the controller. */
    private static Duration deadline(Plan plan) {
        return plan.isSearch()
                ? TIME_TO_SEARCH
                : plan.runs().stream()
                        .map(run -> run.expectedTime()
                                .plus(run.settings().time(Setting.DRAIN))
                                .plus(run.settings().time(Setting.WARM_UP))
                                .multipliedBy(2))
                        .reduce(TIME_TO_START, Duration::plus);
    }

    private static void addSecrets(String name, PlanBundle bundle, Map<String, Object> values) {
        Map<WorkerKeys, byte[]> keys = WorkerKeys.fresh();
        String secretName = name + "-controller";
        Map<String, byte[]> secret = new TreeMap<>(
                Map.of(WorkerKeys.CONTROLLER.fileName(), requireNonNull(keys.get(WorkerKeys.CONTROLLER))));
        List<Object> items = new ArrayList<>();
        bundle.files().forEach((path, content) -> {
            String key = "file-" + items.size();
            secret.put(key, content);
            items.add(Map.of("key", key, "path", path));
        });
        List<Object> environment = new ArrayList<>();
        bundle.environment().forEach((variable, value) -> {
            String key = "variable-" + environment.size();
            secret.put(key, value.getBytes(UTF_8));
            environment.add(Map.of(
                    "name", variable, "valueFrom", Map.of("secretKeyRef", Map.of("name", secretName, "key", key))));
        });
        List<Object> sources = new ArrayList<>(List.of(Map.of(
                "configMap",
                Map.of("name", name + "-plan", "items", List.of(Map.of("key", "plan", "path", bundle.planPath()))))));
        if (!items.isEmpty()) {
            sources.add(Map.of("secret", Map.of("name", secretName, "items", items)));
        }
        values.putAll(Map.of(
                "controllerSecret", json(secret),
                "workerKey", json(requireNonNull(keys.get(WorkerKeys.WORKER))),
                "environment", json(environment),
                "sources", json(sources)));
    }

    /** Bytes become Base64, as a Secret wants them. YAML has no pairs of surrogates, so only what it forbids is escaped. */
    private static String json(Object value) {
        return Pattern.compile("[\\x7F-\\x9F\\u2028\\u2029\\uFEFF\\uFFFE\\uFFFF]")
                .matcher(JSON.writeValueAsString(value))
                .replaceAll(
                        found -> String.format("\\\\u%04x", (int) found.group().charAt(0)));
    }

    private static String template() {
        try (InputStream in = requireNonNull(Manifests.class.getResourceAsStream("manifests.yaml"))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
