import unittest

from ledger.amounts import parse_amount
from ledger.split import split


class LedgerTest(unittest.TestCase):
    def test_parse(self):
        self.assertEqual(parse_amount("12.50"), 1250)

    def test_split(self):
        self.assertEqual(split(100, ["a", "b", "c"]), {"a": 34, "b": 33, "c": 33})
