import unittest

from stats import average


class StatsTest(unittest.TestCase):
    def test_empty(self):
        self.assertEqual(average([]), 0)
