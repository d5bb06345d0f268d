def split(amount, people):
    share, extra = divmod(abs(amount), len(people))
    sign = -1 if amount < 0 else 1
    return {person: sign * (share + (place < extra)) for place, person in enumerate(people)}
