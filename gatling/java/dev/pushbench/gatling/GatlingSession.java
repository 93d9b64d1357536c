package dev.pushbench.gatling;

import dev.pushbench.lab.LabException;
import dev.pushbench.lab.client.http.Cookies;
import io.gatling.http.cookie.CookieJar;
import io.gatling.http.cookie.CookieKey;
import io.gatling.http.cookie.StoredCookie;
import io.gatling.javaapi.core.Session;
import io.gatling.javaapi.core.internal.Expressions;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import scala.jdk.javaapi.CollectionConverters;

/** What Gatling's public API does not tell of a session. */
final class GatlingSession {
    private static final String COOKIE_JAR = "gatling.http.cookies";

    private GatlingSession() {}

    /** Reads text in Gatling's expression language, such as {@code room-#{id}}. */
    static Function<Session, String> expression(String text) {
        return Expressions.expressionToJavaFunction(Expressions.toStringExpression(text));
    }

    /** Those that the user's stock steps have left. */
    static List<Cookies.Given> cookies(Session session) {
        Object jar = session.get(COOKIE_JAR);
        List<Cookies.Given> all = new ArrayList<>();
        if (jar instanceof CookieJar cookies) {
            CollectionConverters.asJava(cookies.store()).forEach((key, stored) -> all.add(read(key, stored)));
        }
        return all;
    }

    /** The cookie is of Gatling's Netty, which is not the library's. */
    private static Cookies.Given read(CookieKey key, StoredCookie stored) {
        try {
            Method getter = StoredCookie.class.getMethod("cookie");
            Object cookie = getter.invoke(stored);
            Class<?> type = getter.getReturnType();
            String value = (String) type.getMethod("value").invoke(cookie);
            return new Cookies.Given(
                    (String) type.getMethod("name").invoke(cookie),
                    (Boolean) type.getMethod("wrap").invoke(cookie) ? '"' + value + '"' : value,
                    key.domain(),
                    stored.hostOnly(),
                    key.path(),
                    (Boolean) type.getMethod("isSecure").invoke(cookie));
        } catch (ReflectiveOperationException e) {
            throw new LabException("cannot read the cookies of this version of Gatling: " + e, e);
        }
    }
}
