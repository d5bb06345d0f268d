from dataclasses import dataclass


@dataclass(frozen=True)
class Tariff:
    cents: int
    waived_from: int

    def fee(self, goods):
        return 0 if goods >= self.waived_from else self.cents


WRAPPING = Tariff(cents=250, waived_from=5000)
CARRIER = Tariff(cents=495, waived_from=3500)
