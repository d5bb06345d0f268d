def split(amount, people):
    return {person: round(amount / len(people), 2) for person in people}
