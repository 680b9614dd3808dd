"""A value that is written as code, where any other is written as a constant."""


class LibraryCode(str):
    """A library's dotted name, or a call of one without arguments: `kit.all_modes()`."""

    @property
    def dotted_name(self) -> str:
        return self.removesuffix("()")

    def __repr__(self) -> str:
        return str(self)
