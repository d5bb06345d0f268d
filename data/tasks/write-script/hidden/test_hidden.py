import subprocess
import sys
import tempfile
import unittest
from pathlib import Path


def totals(rows):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input.csv")
        path.write_text(rows)
        return subprocess.check_output([sys.executable, "totals.py", path], text=True).splitlines()


class HiddenTest(unittest.TestCase):
    def test_ties_and_refunds(self):
        rows = "date,note,category,amount\n1,a,rent,9\n2,b,books,12\n3,c,books,-3\n4,d,tools,100.25\n"
        self.assertEqual(totals(rows), ["tools: 100.25", "books: 9.00", "rent: 9.00"])

    def test_no_rows(self):
        self.assertEqual(totals("date,note,category,amount\n"), [])
