import re


def parse_amount(text):
    """Reads an amount such as "1,200.50", "-3" or "0.5" as cents."""
    match = re.fullmatch(r"(-?\d+)(?:\.(\d{1,2}))?", text.replace(",", ""))
    if not match:
        raise ValueError(f"not an amount: {text}")
    return int(match[1] + (match[2] or "").ljust(2, "0"))


def format_amount(amount):
    whole, cents = divmod(abs(amount), 100)
    return f"{'-' if amount < 0 else ''}{whole:,}.{cents:02}"
