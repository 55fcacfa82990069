// The Python for `containsWhole`: contained text doesn't begin or end inside a word or a number.

export const words = String.raw`SPACELESS = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3005-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff]")
NUMBER = re.compile(r"(?:(?<![^\W_])[-−+](?:[$¢-¥\u20a0-\u20c0] ?)?)?(?:(?<![^\W_])(?<!\.)\.)?(?:\d{1,3}(?: \d{3}(?!\d))+|\d+)(?:[.,'’]\d+)*")


def is_in_word(character):
    return bool(character) and (character == "_" or unicodedata.category(character)[0] in "LNM") and not SPACELESS.match(character)


def contains(text, part):
    """Whole words and numbers: "36" is not in "360", nor "paid" in "Unpaid"."""

    def is_boundary(at):
        goes_on = is_in_word(text[at : at + 1]) or re.match(r"['’]t\b", text[at:])
        return not (is_in_word(text[:at][-1:]) and goes_on) and not any(number.start() < at < number.end() for number in NUMBER.finditer(text))

    places = [at for at in range(len(text)) if text.startswith(part, at)]
    return part == "" or any(is_boundary(at) and is_boundary(at + len(part)) for at in places)`;
