import unittest

import rates


class HiddenTest(unittest.TestCase):
    def test_every_rate(self):
        for i, region in enumerate(["north", "south", "east", "west", "centre", "coast", "hills", "lakes"]):
            for j, kind in enumerate(["letter", "parcel", "pallet", "tube", "crate"]):
                for k, speed in enumerate(["economy", "standard", "express", "overnight"]):
                    name = f"{kind}_{region}_{speed}"
                    base = 100 + 50 * j + 100 * k
                    per_kilo = 40 if name == "tube_coast_express" else 20 + 5 * (i % 4)
                    rate = getattr(rates, name)
                    self.assertEqual((rate(0), rate(3)), (base, base + 3 * per_kilo), name)
