from collections import Counter


class ValueIndex:
    """Knows how many keys hold each value."""

    def __init__(self):
        self._counts = Counter()

    def replace(self, old, new):
        if old is not None:
            self._counts[old] -= 1
        if new is not None:
            self._counts[new] += 1

    def count(self, value):
        return self._counts[value]
