package dev.matinee.companion.core;

/** What a phone keeps of a server. */
public record Pairing(String url, String deviceId, String token, String namespace) {
  @Override
  public String toString() {
    return deviceId + " at " + url;
  }
}
