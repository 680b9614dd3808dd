"""What a recipe can give as a value. Only an API's keyword tells the kinds apart."""

Constant = str | bool | int | float | tuple["Constant", ...]


def words_of(constant: Constant) -> list[str]:
    if isinstance(constant, bool):
        return [str(constant).lower()]
    if not isinstance(constant, tuple):
        return [str(constant)]
    words = []
    for item in constant:
        words += words_of(item)
    return words


def as_text(constant: Constant) -> str:
    return " ".join(words_of(constant))
