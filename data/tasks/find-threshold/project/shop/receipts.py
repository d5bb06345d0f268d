WIDTH = 50


def line(label, cents):
    amount = f"{cents // 100}.{cents % 100:02}"
    return label.ljust(WIDTH - len(amount)) + amount
