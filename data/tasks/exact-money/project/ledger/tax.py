def with_tax(amount, percent):
    """The percentage is a whole number."""
    return round(amount * (1 + percent / 100), 2)
