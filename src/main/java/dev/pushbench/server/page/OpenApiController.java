package dev.pushbench.server.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import org.springframework.core.io.ClassPathResource;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.json.JsonMapper;

/** Serves openapi.yaml as JSON, which a browser shows where it would download YAML. */
@RestController
final class OpenApiController {

    private final SingletonSupplier<byte[]> json;

    OpenApiController() throws IOException {
        String yaml = new ClassPathResource("openapi.yaml", OpenApiController.class).getContentAsString(UTF_8);
        json = SingletonSupplier.of(
                () -> JsonMapper.shared().writerWithDefaultPrettyPrinter().writeValueAsBytes(new Yaml().load(yaml)));
    }

    @GetMapping("/openapi.json")
    ResponseEntity<byte[]> description() {
        return ResponseEntity.ok().contentType(MediaType.APPLICATION_JSON).body(json.obtain());
    }
}
