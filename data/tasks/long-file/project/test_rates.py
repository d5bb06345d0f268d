import unittest

import rates


class RatesTest(unittest.TestCase):
    def test_new_rate(self):
        self.assertEqual(rates.tube_coast_express(2), 530)
