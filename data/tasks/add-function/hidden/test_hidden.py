import unittest

import powers


class HiddenTest(unittest.TestCase):
    def test_other_numbers(self):
        self.assertEqual(powers.cube(-3), -27)
        self.assertEqual(powers.square(-5), 25)
