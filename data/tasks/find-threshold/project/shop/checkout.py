from shop.pricing.discounts import loyalty_discount
from shop.pricing.surcharges import surcharges_for


def total_cents(order):
    goods = sum(item.cents * item.quantity for item in order.items)
    return goods - loyalty_discount(order, goods) + surcharges_for(order, goods)
