import unittest

from greet import greet


class HiddenTest(unittest.TestCase):
    def test_other_names(self):
        self.assertEqual(greet("Bo"), "Hello, Bo!")
        self.assertEqual(greet("Mary Ann"), "Hello, Mary Ann!")
