package dev.matinee.companion.core;

import com.google.gson.annotations.SerializedName;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A visible view. The fields that aren't transient are those of the protocol. */
public final class Element {
  @SerializedName("class")
  public String className = "";

  public int x;
  public int y;
  public int width;
  public int height;

  /** Null for a password. */
  public String text;

  public String description;
  public String id;
  public String hint;
  public boolean clickable;
  public boolean editable;
  public boolean scrollable;

  /** Null unless it can be checked. */
  public Boolean checked;

  public transient boolean enabled = true;
  public transient boolean focused;
  public transient boolean password;

  /** One of its children couldn't be read. */
  public transient boolean hasGap;

  /** Whatever lets the shell find the view again. */
  public transient Object handle;

  public final transient List<Element> children = new ArrayList<>();

  /** Itself and its descendants, in the order of the tree. */
  Stream<Element> tree() {
    return Stream.concat(Stream.of(this), children.stream().flatMap(Element::tree));
  }

  String allText() {
    return textByView().replace('\n', ' ');
  }

  /** The same, with a line for each view. */
  String textByView() {
    return tree()
        .map(view -> view.text)
        .filter(Objects::nonNull)
        .map(Target::collapse)
        .filter(words -> !words.isEmpty())
        .collect(Collectors.joining("\n"));
  }

  int centreX() {
    return x + width / 2;
  }

  int centreY() {
    return y + height / 2;
  }

  boolean holds(double pointX, double pointY) {
    return pointX >= x && pointX < x + width && pointY >= y && pointY < y + height;
  }

  boolean isPlacedAs(Element other) {
    return other != null
        && x == other.x
        && y == other.y
        && width == other.width
        && height == other.height;
  }
}
