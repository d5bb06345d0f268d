import subprocess
import sys
import unittest


class TotalsTest(unittest.TestCase):
    def test_sample(self):
        output = subprocess.check_output([sys.executable, "totals.py", "expenses.csv"], text=True)
        self.assertEqual(output, "travel: 30.00\nfood: 12.50\n")
