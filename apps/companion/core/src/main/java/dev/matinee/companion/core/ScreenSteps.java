package dev.matinee.companion.core;

import java.util.List;
import java.util.stream.Collectors;

/** The steps that read or touch the screen, within one step's time. */
final class ScreenSteps {
  private static final int MAX_LOOKS = 5;
  private static final int STILL_MS = 300;

  private final Phone.Controls controls;
  private final Deadline deadline;

  ScreenSteps(Phone phone, Deadline deadline) throws Failure {
    this.controls = Failure.need(phone.controls(), "control");
    this.deadline = deadline;
  }

  private Screen read() throws Failure {
    Screen screen = controls.read();
    if (screen.isLocked()) throw new Failure("The phone is locked, or its screen is off");
    return screen;
  }

  void awaitApp(String app) throws Failure, InterruptedException {
    deadline.untilTrue(() -> app.equals(read().app()), app + " didn't come to the front");
  }

  void press(String key) throws Failure {
    controls.press(key);
  }

  void hold(Target target, long ms) throws Failure, InterruptedException {
    Element view =
        deadline.until(
            () -> {
              Element before = target.one(read());
              Screen screen = read();
              Element found = target.one(screen);
              if (!found.enabled) throw new Failure(target + " is disabled");
              if (screen.covers(found)) throw new Failure(target + " is covered by another window");
              if (!found.isPlacedAs(before)) throw new Failure(target + " is still moving");
              return found;
            });
    controls.stroke(view.centreX(), view.centreY(), view.centreX(), view.centreY(), ms);
  }

  /** Without a target, into the focused field. */
  Element type(Target target, String text) throws Failure, InterruptedException {
    Element field =
        deadline.until(
            () -> {
              Element found = target == null ? read().focusedField() : target.one(read());
              if (!found.editable) throw new Failure(target + " isn't a field");
              if (!found.enabled) throw new Failure("The field is disabled");
              return found;
            });
    controls.setText(field, text);
    return field;
  }

  /** A row of as many fields takes a digit each. Not read back, as the last often submits. */
  void enterCode(Target target, String code) throws Failure, InterruptedException {
    Element first =
        deadline.until(() -> target == null ? read().focusedField() : target.one(read()));
    List<Element> boxes =
        read().elements().stream()
            .filter(view -> view.editable && view.y == first.y && view.x >= first.x)
            .collect(Collectors.toList());
    if (boxes.size() < code.length()) type(target, code);
    else
      for (int index = 0; index < code.length(); index++)
        controls.setText(boxes.get(index), code.substring(index, index + 1));
  }

  void fill(Target target, String text) throws Failure, InterruptedException {
    Element field = type(target, text);
    deadline.until(
        () -> {
          String held = controls.textOf(field);
          if (field.password ? held.length() == text.length() : held.equals(text)) return null;
          throw new Failure(
              target
                  + " holds "
                  + (field.password ? held.length() + " characters" : "\"" + held + "\"")
                  + " after it was filled");
        });
  }

  void swipe(Target target, String direction) throws Failure, InterruptedException {
    Element area =
        deadline.until(
            () -> {
              Screen screen = read();
              if (target != null) return target.one(screen);
              Element whole = new Element();
              whole.width = controls.size().width();
              whole.height = controls.size().height();
              return whole;
            });
    // Clear of the edges, where a swipe is one of the system's gestures.
    int dx = (direction.equals("right") ? 3 : direction.equals("left") ? -3 : 0) * area.width / 10;
    int dy = (direction.equals("down") ? 3 : direction.equals("up") ? -3 : 0) * area.height / 10;
    controls.stroke(
        area.centreX() - dx, area.centreY() - dy, area.centreX() + dx, area.centreY() + dy, 300);
  }

  void expectVisible(Target target) throws Failure, InterruptedException {
    deadline.until(() -> target.one(read()));
  }

  /** What a tap brings may still be on its way. A screen that never rests is taken as it is. */
  private void awaitStillScreen() throws InterruptedException {
    String before = null;
    for (int look = 0; look < MAX_LOOKS; look++) {
      try {
        String now = Json.GSON.toJson(read().elements());
        if (now.equals(before)) return;
        before = now;
      } catch (Failure unreadable) {
        before = null;
      }
      Thread.sleep(STILL_MS);
    }
  }

  /** {@code app} is the one that the run last opened, if any. */
  void expectHidden(Target target, String app) throws Failure, InterruptedException {
    awaitStillScreen();
    deadline.untilTrue(
        () -> {
          Screen screen = read();
          if (screen.elements().stream().anyMatch(view -> view.hasGap))
            throw new Failure("Part of the screen can't be read");
          if (!target.isAbsent(screen)) return false;
          if (target.hasScope()) return true;
          if (app != null && !app.equals(screen.app()))
            throw new Failure(app + " has been left, so its screen can't be read");
          if (screen.showsOnlyADialog(controls.size()))
            throw new Failure("A dialog is in front, and what is behind it can't be read");
          return true;
        },
        target + " is still visible");
  }

  void expectText(Target target, String value, boolean isExact)
      throws Failure, InterruptedException {
    String wanted = Target.collapse(value);
    deadline.until(
        () -> {
          Element view = target.one(read());
          if (view.password) throw new Failure(target + " is a password, which can't be read");
          String actual = view.allText();
          // Every text contains the empty one, so that asks for no text.
          boolean isWhole = isExact || wanted.isEmpty();
          if (isWhole ? actual.equals(wanted) : Words.containsWhole(view.textByView(), wanted))
            return null;
          throw new Failure(
              "Expected "
                  + target
                  + (isWhole ? " to be \"" : " to contain \"")
                  + wanted
                  + "\", and it has \""
                  + actual
                  + "\""
                  + (!isWhole && actual.contains(wanted)
                      ? ". That is only a part of a word or a number, so give the whole of it"
                      : ""));
        });
  }
}
