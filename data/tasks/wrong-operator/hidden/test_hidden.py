import unittest

from calc import add


class HiddenTest(unittest.TestCase):
    def test_other_numbers(self):
        self.assertEqual(add(-4, 1), -3)
        self.assertEqual(add(10, 0.5), 10.5)
