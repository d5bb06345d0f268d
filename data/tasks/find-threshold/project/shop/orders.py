from dataclasses import dataclass


@dataclass
class Item:
    cents: int
    quantity: int = 1


@dataclass
class Order:
    items: list
    member: bool = False
    gift_wrap: bool = False
