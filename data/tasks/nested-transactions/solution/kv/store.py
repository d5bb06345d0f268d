from kv.errors import NoTransaction
from kv.index import ValueIndex


class Store:
    def __init__(self):
        self._values = {}
        self._index = ValueIndex()
        self._listeners = []
        self._journal = []
        self._starts = []

    def listen(self, listener):
        """Calls listener(key, value) after each change. The value of a deleted key is None."""
        self._listeners.append(listener)

    def get(self, key):
        return self._values.get(key)

    def count(self, value):
        return self._index.count(value)

    def set(self, key, value):
        self._journal.append((key, self.get(key), value))
        self._write(key, value)
        self._publish()

    def delete(self, key):
        if key in self._values:
            self.set(key, None)

    def begin(self):
        self._starts.append(len(self._journal))

    def commit(self):
        self._end()
        self._publish()

    def rollback(self):
        start = self._end()
        while len(self._journal) > start:
            key, old, _ = self._journal.pop()
            self._write(key, old)

    def _end(self):
        if not self._starts:
            raise NoTransaction("no transaction")
        return self._starts.pop()

    def _write(self, key, value):
        self._index.replace(self._values.pop(key, None), value)
        if value is not None:
            self._values[key] = value

    def _publish(self):
        if not self._starts:
            changes, self._journal = self._journal, []
            for key, _, value in changes:
                self._announce(key, value)

    def _announce(self, key, value):
        for listener in self._listeners:
            listener(key, value)
