package dev.matinee.companion.core;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Keeps the server told of what the phone is, what it can do and how it fares. */
final class Presence {
  private static final class Terms {
    int statusSeconds;
    int maxUsers;
  }

  private final String boot = UUID.randomUUID().toString();
  private final Semaphore changes = new Semaphore(0);
  private final Phone phone;
  private final Server server;
  private volatile Map<String, Object> told;
  private volatile Terms terms = new Terms();

  Presence(Phone phone, Server server) {
    this.phone = phone;
    this.server = server;
  }

  int maxUsers() {
    return terms.maxUsers;
  }

  void changed() {
    changes.release();
  }

  void awaitTurn() throws InterruptedException {
    changes.tryAcquire(Math.max(1, terms.statusSeconds), TimeUnit.SECONDS);
    changes.drainPermits();
  }

  void report() throws Refusal, InterruptedException {
    if (describe().equals(told)) tell("/status", health());
    else hello();
  }

  void hello() throws Refusal, InterruptedException {
    Map<String, Object> description = describe();
    Map<String, Object> hello = new HashMap<>(description);
    hello.put("status", health());
    tell("/hello", hello);
    told = description;
    // It can have waited long for the server, and so be out of date.
    if (!describe().equals(description)) changed();
  }

  private void tell(String path, Object body) throws Refusal, InterruptedException {
    terms =
        server.insist(
            server.post(path, Json.body(body)),
            reply -> Objects.requireNonNull(Json.read(reply, Terms.class)));
  }

  private Object health() {
    Phone.Health health = phone.health();
    return Json.object(
        "battery", health.battery(), "charging", health.charging(), "thermal", health.thermal());
  }

  private Map<String, Object> describe() {
    List<String> can = new ArrayList<>(List.of("scenario", "load"));
    Map<String, String> labels = new HashMap<>();
    if (phone.installer().isPresent()) can.add("install");
    if (phone.frames().isPresent() && !phone.isPrivate()) can.add("mirror");
    if (phone.controls().isPresent()) can.add("control");
    if (phone.sound().isPresent()) can.add("audio");
    if (phone.inbox().isPresent()) can.add("messages");
    if (phone.rotation().isPresent()) can.add("rotate");
    phone
        .devTools()
        .ifPresent(
            devTools -> {
              can.add("browser-cdp");
              labels.put("webview", devTools.version());
            });
    Phone.About about = phone.about();
    return Json.object(
        "boot",
        boot,
        "model",
        about.model(),
        "androidVersion",
        about.androidVersion(),
        "appVersion",
        about.appVersion(),
        "private",
        phone.isPrivate(),
        "capabilities",
        can,
        "labels",
        labels);
  }
}
