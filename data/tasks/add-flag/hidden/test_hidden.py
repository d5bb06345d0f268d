import subprocess
import sys
import unittest


def run(text, *flags):
    command = [sys.executable, "wordcount.py", *flags]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout.splitlines()


class HiddenTest(unittest.TestCase):
    def test_short_form_with_top(self):
        self.assertEqual(run("x x A a A", "-i", "-n", "1"), ["3 a"])

    def test_case_counts_by_default(self):
        self.assertEqual(run("Go go"), ["1 Go", "1 go"])
