package dev.matinee.companion.core;

import java.util.Optional;

/** Why something could not be done, in words for the person who asked for it. */
public class Failure extends Exception {
  public Failure(String message) {
    super(message);
  }

  static String reasonOf(Exception error) {
    return error instanceof Failure ? error.getMessage() : error.toString();
  }

  /** The phone lacks what it takes. */
  static final class Unsupported extends Failure {
    Unsupported(String message) {
      super(message);
    }
  }

  static <T> T need(Optional<T> part, String capability) throws Unsupported {
    return part.orElseThrow(() -> new Unsupported("This phone lacks \"" + capability + "\""));
  }
}
