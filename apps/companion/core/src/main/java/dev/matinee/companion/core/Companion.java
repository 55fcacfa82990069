package dev.matinee.companion.core;

import com.google.gson.JsonObject;
import java.io.File;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Consumer;

/** A phone's stay on the grid, from hello to goodbye. */
public final class Companion {
  public enum State {
    CONNECTING,
    CONNECTED,
    /** All work has stopped, and the pairing is to be forgotten. */
    REVOKED
  }

  private final Threads threads = new Threads();
  private final Phone phone;
  private final Crashes crashes;
  private final Consumer<State> listener;
  private final Server server;
  private final Presence presence;
  private State state = State.CONNECTING;
  private Optional<Phone.DevTools> bridged = Optional.empty();
  private Thread bridge;

  public Companion(Pairing pairing, Phone phone, Crashes crashes, Consumer<State> listener) {
    this.phone = phone;
    this.crashes = crashes;
    this.listener = listener;
    server = new Server(pairing, new Watcher());
    presence = new Presence(phone, server);
  }

  public void start() {
    threads.start("presence", this::stay);
  }

  /** Call it when a part of the phone comes or goes, or its heat changes. */
  public void refresh() {
    presence.changed();
  }

  /** Stops all work, then says goodbye. It blocks. */
  public void leave(boolean unpair) throws InterruptedException {
    for (Thread thread : threads.stop()) thread.join(2000);
    server.sendLast("/goodbye", Json.object("unpair", unpair));
  }

  private void stay() throws InterruptedException {
    for (boolean isWorking = false; ; presence.awaitTurn()) {
      try {
        presence.report();
      } catch (Refusal refusal) {
        enter(State.CONNECTING);
        continue;
      }
      // Only after hello, whose new boot id breaks every job that was taken before it.
      if (!isWorking) work();
      isWorking = true;
      updateBridge();
    }
  }

  private void work() {
    Queues queues = new Queues(server, threads);
    Capture capture = new Capture(phone, server, threads);
    RemoteControl remote = new RemoteControl(phone, capture, queues);
    queues.serve(
        "control",
        (id, job) ->
            remote.obey(Json.GSON.fromJson(job.get("command"), RemoteControl.Command.class)));
    queues.serve(
        "run",
        (id, job) ->
            new Scenario(
                    phone,
                    new Clips(phone, server, id),
                    Json.GSON.fromJson(job, Scenario.Order.class))
                .run());
    queues.serve(
        "load",
        (id, job) ->
            new LoadJob(Json.GSON.fromJson(job, LoadJob.Order.class), presence::maxUsers).run());
    queues.serve("install", this::install);
    threads.start("mirror", capture::mirror);
    threads.start("crashes", () -> crashes.send(server));
  }

  private Object install(String id, JsonObject job)
      throws Failure, IOException, InterruptedException {
    Phone.Installer installer = Failure.need(phone.installer(), "install");
    File apk = File.createTempFile("install", ".apk", phone.scratch());
    try {
      if (!server.download("/jobs/" + id + "/file", apk).equals(job.get("sha256").getAsString())) {
        throw new Failure("The APK was damaged on its way to the phone");
      }
      installer.install(apk);
      return Json.object();
    } finally {
      apk.delete();
    }
  }

  private void updateBridge() {
    Optional<Phone.DevTools> wanted = phone.devTools();
    if (wanted.equals(bridged)) return;
    if (bridge != null) bridge.interrupt();
    bridged = wanted;
    wanted.ifPresent(
        devTools -> bridge = threads.start("bridge", () -> Bridge.hold(server, devTools)));
  }

  private synchronized void enter(State next) {
    if (state == next || state == State.REVOKED) return;
    state = next;
    listener.accept(next);
  }

  private final class Watcher implements Server.Watcher {
    @Override
    public void reached(boolean isReached) {
      enter(isReached ? State.CONNECTED : State.CONNECTING);
    }

    @Override
    public void revoked() {
      enter(State.REVOKED);
      threads.stop();
    }

    @Override
    public void helloNeeded() throws Refusal, InterruptedException {
      presence.hello();
    }
  }
}
