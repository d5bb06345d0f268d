import unittest

import powers


class PowersTest(unittest.TestCase):
    def test_square(self):
        self.assertEqual(powers.square(3), 9)

    def test_cube(self):
        self.assertEqual(powers.cube(2), 8)
