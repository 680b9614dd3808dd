"""What a recipe can give as a value. Only an API's keyword tells the kinds apart."""

Constant = str | bool | int | float | tuple["Constant", ...]


def as_words(constant: Constant) -> list[str]:
    if isinstance(constant, tuple):
        return [word for item in constant for word in as_words(item)]
    return [str(constant).lower() if isinstance(constant, bool) else str(constant)]
