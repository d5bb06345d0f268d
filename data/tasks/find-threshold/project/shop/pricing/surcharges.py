from shop.pricing.tariffs import CARRIER, WRAPPING


def surcharges_for(order, goods):
    return CARRIER.fee(goods) + (WRAPPING.fee(goods) if order.gift_wrap else 0)
