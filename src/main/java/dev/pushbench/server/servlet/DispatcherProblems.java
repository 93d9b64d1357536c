package dev.pushbench.server.servlet;

import dev.pushbench.server.request.Problem;
import dev.pushbench.server.servlet.connector.LinkedProtocol;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Component;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.ModelAndView;

/** Answers Spring MVC's errors as {@code application/problem+json}, ahead of Spring Boot's own error page. */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE)
final class DispatcherProblems implements HandlerExceptionResolver {
    @Override
    public ModelAndView resolveException(
            HttpServletRequest request, HttpServletResponse response, @Nullable Object handler, Exception error) {
        try {
            if (!response.isCommitted() && !(error instanceof IOException)) {
                new ServletCall(request, response, LinkedProtocol.currentLink())
                        .reply(Problem.of(error, request.getRequestURI()));
            }
        } catch (IOException gone) {
            // Nobody is left to tell.
        }
        return new ModelAndView();
    }
}
