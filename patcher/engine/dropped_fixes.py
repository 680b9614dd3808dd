"""The places at which no fix is made, because fixes there were found to conflict."""

from collections.abc import Iterable, Mapping

from patcher.engine.snapshot import Place
from patcher.text.ranges import Range, Ranges


class Places:
    def __init__(self, places: Iterable[Place]) -> None:
        by_path: dict[str, list[Range]] = {}
        for path, start, end in places:
            by_path.setdefault(path, []).append((start, end))
        self._ranges = {path: Ranges(ranges) for path, ranges in by_path.items()}

    def touch(self, places: Iterable[Place]) -> bool:
        for path, start, end in places:
            if path in self._ranges and self._ranges[path].touch(start, end):
                return True
        return False


class DroppedPlaces:
    def __init__(self, reasons: Mapping[Place, str] | None = None) -> None:
        self._reasons = reasons or {}
        by_reason: dict[str, list[Place]] = {}
        for place, reason in self._reasons.items():
            by_reason.setdefault(reason, []).append(place)
        self._by_reason = {reason: Places(places) for reason, places in by_reason.items()}

    def __bool__(self) -> bool:
        return bool(self._reasons)

    def including(self, more: Mapping[Place, str]) -> "DroppedPlaces":
        return DroppedPlaces({**more, **self._reasons})

    def reason_against(self, places: list[Place]) -> str | None:
        for reason, dropped in self._by_reason.items():
            if dropped.touch(places):
                return reason
        return None
