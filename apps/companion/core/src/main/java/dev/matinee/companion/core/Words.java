package dev.matinee.companion.core;

import java.lang.Character.UnicodeScript;
import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds whole words and numbers in a text, by the rules of libs/basics/src/words.ts. */
final class Words {
  private static final Set<UnicodeScript> WITHOUT_SPACES =
      EnumSet.of(
          UnicodeScript.HAN,
          UnicodeScript.HIRAGANA,
          UnicodeScript.KATAKANA,
          UnicodeScript.THAI,
          UnicodeScript.LAO,
          UnicodeScript.KHMER,
          UnicodeScript.MYANMAR,
          UnicodeScript.TIBETAN);
  private static final int KANA_LENGTH_MARK = 0x30FC;
  private static final Pattern WORD_CHARACTER = Pattern.compile("[\\p{L}\\p{N}\\p{M}_]");
  // The end of "can't" is part of it. That of "Ada's" leaves her name whole.
  private static final Pattern NEGATION = Pattern.compile("['’]t(?![A-Za-z0-9_])");
  private static final Pattern NUMBER =
      Pattern.compile(
          "(?:(?<![\\p{L}\\p{N}])[-−+](?:\\p{Sc} ?)?)?(?:(?<![\\p{L}\\p{N}.])\\.)?"
              + "(?:[0-9]{1,3}(?: [0-9]{3}(?![0-9]))+|[0-9]+)(?:[.,'’][0-9]+)*");

  private Words() {}

  /** A line break in {@code text} is the edge of a view: a space that no number goes across. */
  static boolean containsWhole(String text, String part) {
    if (part.isEmpty()) return true;
    String flat = text.replace('\n', ' ');
    for (int at = flat.indexOf(part); at >= 0; at = flat.indexOf(part, at + 1))
      if (isBoundary(text, at) && isBoundary(text, at + part.length())) return true;
    return false;
  }

  private static boolean isBoundary(String text, int at) {
    if (at == 0 || at == text.length()) return true;
    boolean goesOn =
        isWordCharacter(text.codePointAt(at))
            || NEGATION.matcher(text).region(at, text.length()).lookingAt();
    if (goesOn && isWordCharacter(text.codePointBefore(at))) return false;
    for (Matcher number = NUMBER.matcher(text); number.find() && number.start() < at; )
      if (at < number.end()) return false;
    return true;
  }

  private static boolean isWordCharacter(int point) {
    return point != KANA_LENGTH_MARK
        && !WITHOUT_SPACES.contains(UnicodeScript.of(point))
        && WORD_CHARACTER.matcher(new String(Character.toChars(point))).matches();
  }
}
