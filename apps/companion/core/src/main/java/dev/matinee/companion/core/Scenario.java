package dev.matinee.companion.core;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** One run, from its consent to its report. */
final class Scenario {
  static final class Order {
    String name;
    String app;
    Set<String> consent = Set.of();
    long timeoutMs;
    List<Step> steps;
  }

  static final class Report {
    final List<Step.Result> steps = new ArrayList<>();
    String error;
  }

  private final Phone phone;
  private final Clips clips;
  private final Order order;
  private final Set<String> passed = new HashSet<>();
  private Optional<Inbox> inbox = Optional.empty();
  private Optional<Phone.Rotation> turned = Optional.empty();
  private Deadline whole;
  private String code;
  private String app;

  Scenario(Phone phone, Clips clips, Order order) {
    this.phone = phone;
    this.clips = clips;
    this.order = order;
  }

  Report run() throws InterruptedException {
    Report report = new Report();
    for (int index = 0; index < order.steps.size(); index++) report.steps.add(new Step.Result());
    boolean wasPrivate = phone.isPrivate();
    Set<String> needs = needs();
    try (Closeable awake = phone.stayAwake()) {
      if (wasPrivate && !needs.isEmpty() && !phone.askConsent(order.name, needs, 60_000)) {
        throw new Failure("The phone is in private mode, and its owner didn't allow this run");
      }
      whole = new Deadline(order.timeoutMs);
      if (needs.contains("messages")) inbox = phone.inbox();
      inbox.ifPresent(Inbox::open);
      if (order.app != null) open(null, order.app, within(30_000));
      for (int index = 0; index < order.steps.size(); index++) {
        Step step = order.steps.get(index);
        boolean isDue = !step.disabled && (step.onlyIf == null || passed.contains(step.onlyIf));
        // A name stands for the latest step that has it.
        passed.remove(step.name);
        if (!isDue) continue;
        if (Thread.interrupted()) throw new InterruptedException();
        if (!wasPrivate && phone.isPrivate()) throw new Failure("The owner turned private mode on");
        boolean hasFailed = !attempt(step, index, report.steps.get(index));
        if (whole.isOver())
          throw new Failure("The run took longer than " + order.timeoutMs + " ms");
        if (hasFailed && !step.allowFail) break;
      }
    } catch (Failure | IOException | RuntimeException error) {
      report.error = explain(error);
    } finally {
      inbox.ifPresent(Inbox::close);
      turned.ifPresent(Phone.Rotation::restore);
    }
    return report;
  }

  /** The owner's consent doesn't rest on the server's word for what the steps do. */
  private Set<String> needs() {
    Set<String> needs = new LinkedHashSet<>(order.consent);
    if (order.app != null) needs.add("app-state");
    for (Step step : order.steps) {
      if (!step.disabled && step.touchesApps()) needs.add("app-state");
      if (!step.disabled && step.readsMessages()) needs.add("messages");
    }
    return needs;
  }

  /** False if it failed. */
  private boolean attempt(Step step, int index, Step.Result result) throws InterruptedException {
    long start = System.nanoTime();
    try {
      perform(step, index, result);
      result.status = "passed";
      passed.add(step.name);
    } catch (Failure.Unsupported lack) {
      result.unsupported = true;
      result.error = lack.getMessage();
    } catch (Failure | IOException | RuntimeException error) {
      result.status = "failed";
      result.error = explain(error);
    }
    result.durationMs = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
    return !result.status.equals("failed");
  }

  private void perform(Step step, int index, Step.Result result)
      throws Failure, IOException, InterruptedException {
    Deadline deadline = within(step.timeoutMs);
    switch (step.type) {
      case "click" -> new ScreenSteps(phone, deadline).hold(step.target, 50);
      case "longPress" -> new ScreenSteps(phone, deadline).hold(step.target, Math.max(1, step.ms));
      case "fill" -> new ScreenSteps(phone, deadline).fill(step.target, step.value);
      case "swipe" -> new ScreenSteps(phone, deadline).swipe(step.target, step.direction);
      case "back", "home" -> new ScreenSteps(phone, deadline).press(step.type);
      case "assertVisible" -> new ScreenSteps(phone, deadline).expectVisible(step.target);
      case "assertHidden" -> new ScreenSteps(phone, deadline).expectHidden(step.target, app);
      case "assertText" ->
          new ScreenSteps(phone, deadline).expectText(step.target, step.value, step.exact);
      case "launch", "deepLink" -> open(step.url, step.app, deadline);
      case "wait" -> Thread.sleep(Math.min(step.ms, whole.leftMs() + 1));
      case "rotate" -> rotate(step.to, deadline);
      case "sms" -> {
        Inbox messages = Failure.need(inbox, "messages");
        code = null;
        code = deadline.until(() -> messages.takeCode(step.from));
        result.digits = code.length();
      }
      case "otp" -> {
        Failure.need(inbox, "messages");
        ScreenSteps screen = new ScreenSteps(phone, deadline);
        if (code == null) throw new Failure("There is no code to type: no \"sms\" step kept one");
        screen.enterCode(step.target, code);
      }
      case "assertSMS" -> {
        Inbox messages = Failure.need(inbox, "messages");
        deadline.untilTrue(() -> messages.has(step.from, step.value), "No such message came");
      }
      case "playAudio" -> clips.play(step.clipId, deadline);
      case "recordAudio" -> result.clipId = clips.record(index, step.ms);
      default ->
          throw new Failure.Unsupported(
              "This version of the app has no step \"" + step.type + "\"");
    }
  }

  private void open(String url, String app, Deadline deadline)
      throws Failure, InterruptedException {
    phone.open(url, app);
    this.app = app;
    if (app != null && phone.controls().isPresent()) new ScreenSteps(phone, deadline).awaitApp(app);
  }

  private void rotate(String to, Deadline deadline) throws Failure, InterruptedException {
    Phone.Rotation rotation = Failure.need(phone.rotation(), "rotate");
    turned = Optional.of(rotation);
    boolean toLandscape = to.equals("landscape");
    rotation.turn(toLandscape);
    deadline.untilTrue(
        () -> rotation.isLandscape() == toLandscape,
        "The screen didn't turn to " + to + ". The app in front may not allow it");
  }

  private Deadline within(long ms) {
    return new Deadline(Math.min(ms, whole.leftMs() + 1));
  }

  private String explain(Exception error) {
    String reason = Failure.reasonOf(error);
    return Json.cut(inbox.map(messages -> messages.redact(reason)).orElse(reason), 2000);
  }
}
