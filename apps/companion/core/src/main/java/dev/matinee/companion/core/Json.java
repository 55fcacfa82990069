package dev.matinee.companion.core;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import okhttp3.MediaType;
import okhttp3.RequestBody;
import okhttp3.Response;

public final class Json {
  public static final Gson GSON = new Gson();

  private Json() {}

  /** Takes names and values in turn. A null value is left out, as the server refuses one. */
  static Map<String, Object> object(Object... fields) {
    Map<String, Object> object = new LinkedHashMap<>();
    for (int index = 0; index < fields.length; index += 2) {
      object.put((String) fields[index], fields[index + 1]);
    }
    return object;
  }

  static RequestBody body(Object value) {
    return RequestBody.create(GSON.toJson(value), MediaType.get("application/json"));
  }

  static <T> T read(Response reply, Class<T> type) throws IOException {
    try {
      return GSON.fromJson(reply.body().string(), type);
    } catch (JsonParseException error) {
      throw new IOException("The reply isn't a Matinee server's", error);
    }
  }

  static String cut(String text, int length) {
    return text == null || text.length() <= length ? text : text.substring(0, length - 1) + "…";
  }
}
