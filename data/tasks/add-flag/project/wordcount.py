"""Prints the most frequent words of standard input."""

import argparse
import sys
from collections import Counter


def most_frequent(text, top):
    counts = Counter(text.split())
    return sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))[:top]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-n", "--top", type=int, default=10, help="how many words to print")
    args = parser.parse_args()
    for word, count in most_frequent(sys.stdin.read(), args.top):
        print(count, word)


if __name__ == "__main__":
    main()
