package dev.pushbench.server;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

@SpringBootApplication
public class PushbenchServer {
    public static void main(String[] args) {
        SpringApplication.run(PushbenchServer.class, args);
    }
}
