from ledger.amounts import format_amount, parse_amount
from ledger.split import split
from ledger.tax import with_tax

LARGE_DEBT = 100_000


def report(bills):
    """Each bill is (amount as text, tax percentage, people). Large debts are marked."""
    debts = {}
    for text, percent, people in bills:
        for person, share in split(with_tax(parse_amount(text), percent), people).items():
            debts[person] = debts.get(person, 0) + share
    return [
        f"{person}: {format_amount(debt)}{' !' if debt >= LARGE_DEBT else ''}" for person, debt in sorted(debts.items())
    ]
