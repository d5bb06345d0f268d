def parse_amount(text):
    """Reads an amount such as "1,200.50", "-3" or "0.5"."""
    return float(text.replace(",", ""))


def format_amount(amount):
    return f"{amount:,.2f}"
