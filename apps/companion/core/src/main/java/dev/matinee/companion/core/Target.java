package dev.matinee.companion.core;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.annotations.SerializedName;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Which view a step means. */
final class Target {
  private static final Pattern SPACE = Pattern.compile("[\\s\\p{Z}]+");

  private static final class Point {
    double x;
    double y;
  }

  private String text;
  private String description;
  private String id;

  @SerializedName("class")
  private String className;

  private String placeholder;
  private Point point;
  private String any;
  private Boolean exact;
  private String hasText;
  private Target scope;
  private Integer nth;

  static String collapse(String words) {
    return SPACE.matcher(words).replaceAll(" ").trim();
  }

  static boolean containsInAnyCase(String whole, String part) {
    return collapse(whole)
        .toLowerCase(Locale.ROOT)
        .contains(collapse(part).toLowerCase(Locale.ROOT));
  }

  Element one(Screen screen) throws Failure {
    List<Element> found = all(screen, false);
    if (found.size() == 1) return found.get(0);
    throw new Failure(
        found.isEmpty()
            ? "Nothing matches " + this
            : found.size() + " elements match " + this + ". Add \"nth\" or \"scope\"");
  }

  boolean hasScope() {
    return scope != null;
  }

  /** For a check of absence, in which {@code hasText} also finds a part of a word. */
  boolean isAbsent(Screen screen) throws Failure {
    return all(screen, true).isEmpty();
  }

  /** Fails when the scope is lost, so that "none" is never said of a place that wasn't searched. */
  private List<Element> all(Screen screen, boolean inPart) throws Failure {
    List<Element> within =
        scope == null
            ? screen.elements()
            : scope.one(screen).tree().skip(1).collect(Collectors.toList());
    List<Element> found = search(within);
    if (hasText != null) found = keep(found, view -> holdsText(view, inPart));
    if (nth == null) return found;
    return nth < found.size() ? List.of(found.get(nth)) : List.of();
  }

  private boolean holdsText(Element view, boolean inPart) {
    return inPart
        ? containsInAnyCase(view.allText(), hasText)
        : Words.containsWhole(
            view.textByView().toLowerCase(Locale.ROOT), collapse(hasText).toLowerCase(Locale.ROOT));
  }

  private List<Element> search(List<Element> views) throws Failure {
    if (text != null) return byText(views, text);
    if (description != null) return keep(views, view -> says(view.description, description));
    if (placeholder != null) return keep(views, view -> says(view.hint, placeholder));
    if (id != null) return keep(views, view -> isNamed(view.id, ":id/", id));
    if (className != null) return keep(views, view -> isNamed(view.className, ".", className));
    if (point != null) {
      List<Element> under = keep(views, view -> view.holds(point.x, point.y));
      return under.subList(Math.max(0, under.size() - 1), under.size());
    }
    if (any == null) throw new Failure("This version of the app can't search for such a target");
    List<Element> found = byText(views, any);
    if (found.isEmpty()) found = keep(views, view -> says(view.description, any));
    return found.isEmpty() ? keep(views, view -> says(view.hint, any)) : found;
  }

  private List<Element> byText(List<Element> views, String wanted) {
    return keep(views, view -> !view.editable && says(view.text, wanted));
  }

  private boolean says(String actual, String wanted) {
    if (actual == null) return false;
    return Boolean.FALSE.equals(exact)
        ? containsInAnyCase(actual, wanted)
        : collapse(actual).equals(collapse(wanted));
  }

  private static boolean isNamed(String actual, String separator, String wanted) {
    return actual != null && (actual.equals(wanted) || actual.endsWith(separator + wanted));
  }

  private static List<Element> keep(List<Element> views, Predicate<Element> test) {
    return views.stream().filter(test).collect(Collectors.toList());
  }

  @Override
  public String toString() {
    return asWritten(Json.GSON.toJsonTree(this).getAsJsonObject()).toString();
  }

  /** People write a plain string where the protocol has "any". */
  private static JsonElement asWritten(JsonObject target) {
    if (target.has("scope")) target.add("scope", asWritten(target.getAsJsonObject("scope")));
    return target.size() == 1 && target.has("any") ? target.get("any") : target;
  }
}
