import unittest

from ledger.amounts import format_amount, parse_amount
from ledger.report import report
from ledger.split import split
from ledger.tax import with_tax


class HiddenTest(unittest.TestCase):
    def test_parse(self):
        cents = [parse_amount(text) for text in ["1,200.50", "-3", "0.5", "-0.07", "19.99", "90071992547409.93"]]
        self.assertEqual(cents, [120050, -300, 50, -7, 1999, 9007199254740993])
        self.assertEqual({type(value) for value in cents}, {int})
        self.assertRaises(ValueError, parse_amount, "1.005")

    def test_format(self):
        self.assertEqual([format_amount(cents) for cents in [120050, -7, 0, -150]], ["1,200.50", "-0.07", "0.00", "-1.50"])

    def test_tax(self):
        self.assertEqual([with_tax(cents, 10) for cents in [15, -15, 35, 14, 0]], [17, -17, 39, 15, 0])

    def test_refund(self):
        self.assertEqual(split(-101, ["c", "a", "b"]), {"c": -34, "a": -34, "b": -33})

    def test_report(self):
        bills = [("2,000", 0, ["a", "b"]), ("20.01", 0, ["c", "a"])]
        self.assertEqual(report(bills), ["a: 1,010.00 !", "b: 1,000.00 !", "c: 10.01"])
