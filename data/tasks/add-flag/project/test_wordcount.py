import subprocess
import sys
import unittest


def run(text, *flags):
    command = [sys.executable, "wordcount.py", *flags]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout.splitlines()


class WordcountTest(unittest.TestCase):
    def test_counts(self):
        self.assertEqual(run("b a b"), ["2 b", "1 a"])

    def test_ignore_case(self):
        self.assertEqual(run("Go go", "--ignore-case"), ["2 go"])
