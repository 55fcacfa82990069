package dev.matinee.companion.core;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class WordsTest {
  /** Each case is a text and a part, with a bar between them. */
  private static void expect(boolean isFound, String... cases) {
    for (String each : cases) {
      String[] pair = each.split("\\|");
      assertEquals(each, isFound, Words.containsWhole(pair[0], pair[1]));
    }
  }

  @Test
  public void findsWholeWordsAndNumbers() {
    expect(
        true,
        "360 or 36.|36",
        "$25.00|25.00",
        "SKU-123|123",
        "3\n100|100",
        "Total\n36|Total 36",
        "Ada's page|Ada",
        "注文が完了しました|完了",
        "残り3件|3");
  }

  @Test
  public void findsNoPartOfOne() {
    expect(
        false,
        "360|36",
        "Unpaid|paid",
        "You can't edit|You can",
        "-5|5",
        "Total: -$25.00|$25.00",
        "$25.99|$25",
        "1,250|250",
        "1 250,00 €|250,00 €",
        "残り13件|3件",
        "Невыполнено|выполнено");
  }
}
