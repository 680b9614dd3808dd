"""Parting a text into its words, several times faster than a regex finds them."""

from collections.abc import Callable


def words_made_of(signs: str) -> Callable[[str], list[str]]:
    """Gives what finds each run of ASCII letters, digits and these signs, of which `?` is none."""
    table = bytearray(b" " * 256)
    for code in range(128):
        if chr(code).isalnum() or chr(code) in signs:
            table[code] = code
    blanks_for_the_rest = bytes(table)

    def words_in(text: str) -> list[str]:
        return text.encode("ascii", "replace").translate(blanks_for_the_rest).decode().split()

    return words_in
