package dev.matinee.companion.core;

import java.io.IOException;
import java.util.Optional;
import okhttp3.HttpUrl;
import okhttp3.Request;
import okhttp3.Response;

/** What a pairing QR holds. */
public record PairingLink(String url, String code) {
  private static final String START = "matinee://pair?";

  private static final class Reply {
    String service;
    int protocol;
    String deviceId;
    String token;
    String namespace;
  }

  public static PairingLink parse(String text) throws Failure {
    String link = text.trim();
    if (link.startsWith(START)) {
      HttpUrl query = HttpUrl.get("http://pair/?" + link.substring(START.length()));
      HttpUrl server = HttpUrl.parse(String.valueOf(query.queryParameter("url")));
      String code = query.queryParameter("code");
      if (server != null && code != null) {
        // Only the origin, so that what the owner is shown is where the phone connects.
        String origin =
            server.newBuilder().username("").password("").build().resolve("/").toString();
        return new PairingLink(origin.substring(0, origin.length() - 1), code);
      }
    }
    throw new Failure("This isn't a pairing link from Matinee's Grid page");
  }

  /** Spends the code, once the address has proved to be a Matinee server's. */
  public Pairing redeem(String name) throws Failure {
    try {
      Reply ping = call(to("/ping"));
      if (!"matinee-companion".equals(ping.service))
        throw new Failure(url + " isn't a Matinee server");
      if (ping.protocol != 1) throw new Failure("This server needs another version of the app");
      Reply paired = call(to("/pair").post(Json.body(Json.object("code", code, "name", name))));
      return new Pairing(url, paired.deviceId, paired.token, paired.namespace);
    } catch (IOException error) {
      throw new Failure(
          "Can't reach "
              + url
              + ". Is the phone on its network, and the pairing window open? "
              + error.getMessage());
    }
  }

  private Request.Builder to(String path) {
    return new Request.Builder().url(url + Server.ROOT + path);
  }

  private static Reply call(Request.Builder request) throws IOException, Refusal {
    try (Response reply = Server.newClient().newCall(request.build()).execute()) {
      if (!reply.isSuccessful()) throw Refusal.of(reply);
      return Optional.ofNullable(Json.read(reply, Reply.class)).orElseGet(Reply::new);
    }
  }
}
