package dev.pushbench.server.page;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;
import org.springframework.util.DigestUtils;

/** The page's files by path. They are listed once, so no part of a request is ever used to look for a file. */
@Component
public final class PageFiles {

    private static final String FOLDER = "dev/pushbench/server/page/files/";
    private static final Map<String, String> TYPES_BY_EXTENSION = Map.of(
            "html", "text/html;charset=UTF-8",
            "css", "text/css;charset=UTF-8",
            "js", "text/javascript;charset=UTF-8",
            "svg", "image/svg+xml");

    private final Map<String, PageFile> byPath = new HashMap<>();

    @SuppressWarnings("ArrayRecordComponent")
    record PageFile(MediaType type, byte[] content, String digest) {}

    PageFiles() throws IOException {
        for (Resource resource :
                new PathMatchingResourcePatternResolver().getResources("classpath:" + FOLDER + "**/*.*")) {
            String url = resource.getURL().toString();
            String name = url.substring(url.lastIndexOf(FOLDER) + FOLDER.length());
            String type = TYPES_BY_EXTENSION.get(name.substring(name.lastIndexOf('.') + 1));
            if (type != null) {
                byte[] content = resource.getContentAsByteArray();
                byPath.put(
                        name.equals("index.html") ? "/" : "/page/" + name,
                        new PageFile(MediaType.parseMediaType(type), content, DigestUtils.md5DigestAsHex(content)));
            }
        }
    }

    /** Whether this very path, not decoded or normalised, is one of the files. */
    public boolean has(String path) {
        return byPath.containsKey(path);
    }

    @Nullable
    PageFile find(String path) {
        return byPath.get(path);
    }
}
