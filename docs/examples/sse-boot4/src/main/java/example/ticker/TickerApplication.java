package example.ticker;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** Prices over Server-Sent Events. */
@SpringBootApplication
public class TickerApplication {
    public static void main(String[] args) {
        SpringApplication.run(TickerApplication.class, args);
    }
}
