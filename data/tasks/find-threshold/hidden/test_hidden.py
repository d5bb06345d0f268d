import unittest

from shop.checkout import total_cents
from shop.orders import Item, Order


class HiddenTest(unittest.TestCase):
    def test_boundary(self):
        self.assertEqual(total_cents(Order([Item(3500)])), 3500)
        self.assertEqual(total_cents(Order([Item(3499)])), 3994)

    def test_wrapping_is_unchanged(self):
        self.assertEqual(total_cents(Order([Item(4999)], gift_wrap=True)), 5249)

    def test_loyalty_is_unchanged(self):
        self.assertEqual(total_cents(Order([Item(4999)], member=True)), 4999)
        self.assertEqual(total_cents(Order([Item(5000)], member=True)), 4500)
