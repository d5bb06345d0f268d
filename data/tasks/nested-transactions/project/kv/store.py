from kv.index import ValueIndex


class Store:
    def __init__(self):
        self._values = {}
        self._index = ValueIndex()
        self._listeners = []

    def listen(self, listener):
        """Calls listener(key, value) after each change. The value of a deleted key is None."""
        self._listeners.append(listener)

    def get(self, key):
        return self._values.get(key)

    def count(self, value):
        return self._index.count(value)

    def set(self, key, value):
        self._index.replace(self._values.get(key), value)
        self._values[key] = value
        self._announce(key, value)

    def delete(self, key):
        if key in self._values:
            self._index.replace(self._values.pop(key), None)
            self._announce(key, None)

    def _announce(self, key, value):
        for listener in self._listeners:
            listener(key, value)
