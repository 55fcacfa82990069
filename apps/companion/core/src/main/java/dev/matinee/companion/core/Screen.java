package dev.matinee.companion.core;

import java.util.List;
import java.util.stream.Collectors;

/** The root of each window, from the bottom one to the top one, and the app that is in front. */
public record Screen(String app, boolean isLocked, List<Element> windows) {
  List<Element> elements() {
    return windows.stream().flatMap(Element::tree).collect(Collectors.toList());
  }

  /** Android leaves out the window behind a dialog, and then none is left that fills the screen. */
  boolean showsOnlyADialog(Phone.Size size) {
    return windows.stream()
        .noneMatch(
            window ->
                window.width >= 0.9 * size.width()
                    && window.y <= 0.1 * size.height()
                    && window.height >= 0.25 * size.height());
  }

  Element focusedField() throws Failure {
    return elements().stream()
        .filter(element -> element.focused && element.editable)
        .reduce((lower, upper) -> upper)
        .orElseThrow(() -> new Failure("No field has the focus"));
  }

  /** Whether a finger on its centre would land in another window, such as the keyboard's. */
  boolean covers(Element element) {
    for (int index = windows.size() - 1; index >= 0; index--) {
      Element window = windows.get(index);
      if (window.tree().anyMatch(view -> view == element)) return false;
      if (window.holds(element.centreX(), element.centreY())) return true;
    }
    return false;
  }
}
