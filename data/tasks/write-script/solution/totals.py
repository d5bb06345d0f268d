import csv
import sys
from collections import defaultdict
from decimal import Decimal

totals = defaultdict(Decimal)
with open(sys.argv[1], newline="") as file:
    for row in csv.DictReader(file):
        totals[row["category"]] += Decimal(row["amount"])
for category, total in sorted(totals.items(), key=lambda pair: (-pair[1], pair[0])):
    print(f"{category}: {total:.2f}")
