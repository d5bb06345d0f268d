LOYALTY_FROM = 5000


def loyalty_discount(order, goods):
    """Members get a tenth off large orders."""
    return goods // 10 if order.member and goods >= LOYALTY_FROM else 0
