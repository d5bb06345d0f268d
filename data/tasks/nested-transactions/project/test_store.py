import unittest

from kv.commands import execute
from kv.store import Store


class StoreTest(unittest.TestCase):
    def test_rollback(self):
        store = Store()
        answers = [execute(store, line) for line in ["SET a 1", "BEGIN", "SET a 2", "GET a", "ROLLBACK", "GET a"]]
        self.assertEqual(answers, ["OK", "OK", "OK", "2", "OK", "1"])
