package dev.matinee.companion.core;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The commands of somebody who is watching. */
final class RemoteControl {
  static final class Command {
    String type;
    double x;
    double y;
    double toX;
    double toY;
    long ms;
    String text;
    String key;
    double seconds;
    boolean on;
    String jobId;
  }

  private final Phone phone;
  private final Capture capture;
  private final Queues queues;
  private String password = "";

  RemoteControl(Phone phone, Capture capture, Queues queues) {
    this.phone = phone;
    this.capture = capture;
    this.queues = queues;
  }

  Object obey(Command command) throws Failure, InterruptedException {
    boolean onlyStops =
        command.type.equals("cancel") || (command.type.equals("audio") && !command.on);
    if (!onlyStops && phone.isPrivate()) {
      throw new Failure("The phone is in private mode: it can't be watched or controlled");
    }
    switch (command.type) {
      case "tap" -> stroke(command, command.x, command.y, 50);
      case "longPress" -> stroke(command, command.x, command.y, 1000);
      case "swipe" -> stroke(command, command.toX, command.toY, Math.max(1, command.ms));
      case "text" -> edit(held -> held + command.text);
      case "key" -> {
        if (command.key.equals("backspace")) edit(RemoteControl::withoutLast);
        else controls().press(command.key);
      }
      case "inspect" -> {
        return Json.object("screen", inspect());
      }
      case "mirror" -> {
        Failure.need(phone.frames(), "mirror");
        capture.mirrorFor((long) (command.seconds * 1000));
      }
      case "audio" -> {
        if (command.on) capture.listen();
        else capture.stopListening();
      }
      case "cancel" -> queues.cancel(command.jobId);
      default ->
          throw new Failure("This version of the app has no command \"" + command.type + "\"");
    }
    return Json.object();
  }

  private Phone.Controls controls() throws Failure {
    return Failure.need(phone.controls(), "control");
  }

  private void stroke(Command from, double toX, double toY, long ms)
      throws Failure, InterruptedException {
    Phone.Size size = controls().size();
    controls()
        .stroke(
            pixel(from.x, size.width()),
            pixel(from.y, size.height()),
            pixel(toX, size.width()),
            pixel(toY, size.height()),
            ms);
  }

  private static int pixel(double fraction, int length) {
    return Math.min((int) (fraction * length), length - 1);
  }

  private void edit(Function<String, String> change) throws Failure {
    Element field = controls().read().focusedField();
    String held = controls().textOf(field);
    // Android gives a password back masked, so only one that was typed from here can be edited.
    boolean isMasked = field.password && !held.isEmpty();
    if (isMasked && held.length() != password.length()) {
      throw new Failure("A password that was typed on the phone can't be edited from here");
    }
    String text = change.apply(isMasked ? password : held);
    controls().setText(field, text);
    password = field.password ? text : "";
  }

  private static String withoutLast(String text) {
    return text.isEmpty() ? text : text.substring(0, text.offsetByCodePoints(text.length(), -1));
  }

  private Object inspect() throws Failure {
    Screen screen = controls().read();
    Phone.Size size = controls().size();
    List<Element> elements = screen.elements().stream().limit(5000).collect(Collectors.toList());
    for (Element element : elements) element.text = Json.cut(element.text, 10_000);
    return Json.object(
        "width", size.width(), "height", size.height(), "app", screen.app(), "elements", elements);
  }
}
