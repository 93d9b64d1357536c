package dev.pushbench.lab;

/** A failure the user can fix. Its message is one line that names the cause, and is shown without a stack trace. */
public final class LabException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public LabException(String message) {
        super(message);
    }

    public LabException(String message, Throwable cause) {
        super(message, cause);
    }

    /** The most telling line about any failure, with the wrappers of futures taken off. */
    public static String describe(Throwable failure) {
        Throwable cause = failure;
        while (!(cause instanceof LabException) && cause.getCause() != null) {
            cause = cause.getCause();
        }
        String message = cause.getMessage();
        return message == null || message.isBlank()
                ? cause.getClass().getSimpleName()
                : message.lines().findFirst().orElse(message);
    }
}
