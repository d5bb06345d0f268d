def with_tax(amount, percent):
    """The percentage is a whole number."""
    total = (abs(amount) * (100 + percent) + 50) // 100
    return -total if amount < 0 else total
