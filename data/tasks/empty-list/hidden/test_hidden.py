import unittest

from stats import average


class HiddenTest(unittest.TestCase):
    def test_other_lists(self):
        self.assertEqual(average([1, 2]), 1.5)
        self.assertEqual(average([-4]), -4)
