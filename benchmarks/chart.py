"""Pairs of bars, as SVG."""

from collections.abc import Sequence

_COLOURS = ("#1b6ec2", "#9aa4ae")
_LEFT, _WIDTH, _BAR, _GROUP = 320, 380, 20, 58


def bars(pairs: Sequence[tuple[str, float, float]], names: tuple[str, str]) -> str:
    """Each pair is a label and two times in seconds."""
    longest = max(max(times) for _, *times in pairs)
    parts = ['<text x="12" y="22" font-weight="bold">Wall time (shorter is better)</text>']
    for number, (label, *times) in enumerate(pairs):
        top = 40 + number * _GROUP
        parts.append(f'<text x="12" y="{top + _BAR + 4}">{label}</text>')
        for index, seconds in enumerate(times):
            y, width = top + index * (_BAR + 1), round(_WIDTH * seconds / longest)
            parts += [
                f'<rect x="{_LEFT}" y="{y}" width="{width}" height="{_BAR}" '
                f'fill="{_COLOURS[index]}"/>',
                f'<text x="{_LEFT + width + 6}" y="{y + 15}">{names[index]} {seconds:.2f} s</text>',
            ]
    size = f'width="{_LEFT + _WIDTH + 130}" height="{40 + len(pairs) * _GROUP}"'
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    )
    return "\n".join([head, f'<rect {size} fill="#fff"/>', *parts, "</svg>\n"])
