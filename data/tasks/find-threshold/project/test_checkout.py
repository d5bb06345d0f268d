import unittest

from shop.checkout import total_cents
from shop.orders import Item, Order


class CheckoutTest(unittest.TestCase):
    def test_small_order_pays_shipping(self):
        self.assertEqual(total_cents(Order([Item(1000)])), 1495)

    def test_free_shipping(self):
        self.assertEqual(total_cents(Order([Item(4000)])), 4000)
