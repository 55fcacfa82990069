package dev.matinee.companion.core;

import java.io.IOException;
import okhttp3.Response;

/** The server's answer to a request that repeating won't mend. */
final class Refusal extends Failure {
  private static final class Body {
    String error;
    String code;
  }

  final int status;
  final String code;

  private Refusal(int status, Body body) {
    super(body.error == null ? "The server answered " + status : body.error);
    this.status = status;
    this.code = body.code;
  }

  static Refusal of(Response reply) throws IOException {
    boolean isJson = reply.header("Content-Type", "").contains("json");
    Body body = isJson ? Json.read(reply, Body.class) : null;
    return new Refusal(reply.code(), body == null ? new Body() : body);
  }
}
