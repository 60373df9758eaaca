"""For each contest problem, a short solution that knows its structure. None is the answer to a lost fight."""

import heapq
from bisect import bisect_left


def alternate(health: int, damage: list[int]) -> int:
    second, first = sorted(damage)[-2:]
    pairs, left = divmod(health, first + second)
    return 2 * pairs + (left > 0) + (left > first)


def katana(health: int, swung: list[int], thrown: list[int]) -> int:
    best, turns = max(swung), 0
    for damage in sorted(thrown, reverse=True):
        if health > 0 and damage > best:
            health, turns = health - damage, turns + 1
    return turns + max(0, -(-health // best))


def cooldowns(health: int, damage: list[int], period: list[int]) -> int:
    ready = [(1, attack) for attack in range(len(damage))]
    while True:
        turn, attack = ready[0]
        health -= damage[attack]
        if health <= 0:
            return turn
        heapq.heapreplace(ready, (turn + period[attack], attack))


def fireballs(direct: int, splash: int, health: list[int]) -> int:
    # By the counts at the last two places.
    best = {(0, 0): 0}
    for place in range(1, len(health) + 1):
        following: dict[tuple[int, int], int] = {}
        for (before, last), total in best.items():
            for count in range(max(health) + 2 if place < len(health) - 1 else 1):
                if direct * last + splash * (before + count) > health[place - 1]:
                    following[last, count] = min(following.get((last, count), total + count), total + count)
        best = following
    return min(best.values())


def volley(health: list[int]) -> int | None:
    rounds, left = divmod(sum(health), 9)
    return 7 * rounds if left == 0 and min(health) >= rounds else None


def widespread(direct: int, splash: int, health: list[int]) -> int:
    def suffices(turns: int) -> bool:
        return sum(max(0, -((splash * turns - it) // (direct - splash))) for it in health) <= turns

    return bisect_left(range(max(health) + 1), True, key=suffices)


def outfit(hero: list[int], monster: list[int], price: list[int]) -> int:
    def cost(attack: int, defence: int) -> int:
        loss = -(-monster[0] // (attack - monster[2])) * max(0, monster[1] - defence)
        return max(0, loss + 1 - hero[0]) * price[0] + (attack - hero[1]) * price[1] + (defence - hero[2]) * price[2]

    attacks = range(max(hero[1], monster[2] + 1), 201)
    return min(cost(attack, defence) for attack in attacks for defence in range(hero[2], 101))


def tower(hard: list[int]) -> int:
    # The fewest skips from each boss on, on the first friend's turn and on the second's.
    first, second = [0] * (len(hard) + 2), [0] * (len(hard) + 2)
    for at in reversed(range(len(hard))):
        first[at] = min(sum(hard[at : at + count]) + second[at + count] for count in (1, 2))
        second[at] = min(first[at + 1], first[at + 2])
    return first[0]


def bonus(strength: list[int]) -> int:
    even, odd = 0, -sum(strength) * 2
    for it in strength:
        even, odd = max(even, odd + 2 * it), max(odd, even + it)
    return max(even, odd)


def battles(health: int, magic: int, wound: list[int], drain: list[int]) -> int:
    # The most mana at each health.
    mana = [-1] * health + [magic]
    for beaten, (harm, cost) in enumerate(zip(wound, drain, strict=True)):
        mana = [max(left - cost, mana[hp + harm] if hp + harm <= health else -1) for hp, left in enumerate(mana)]
        if max(mana) < 0:
            return beaten
    return len(wound)


def lasthit(shot: int, tower: int, health: list[int], bounty: list[int]) -> int:
    # The most gold for each count of spare shots.
    best = {1: 0}
    for hp, gold in zip(health, bounty, strict=True):
        waits = (hp - 1) // tower
        shots = -((waits * tower - hp) // shot)
        following: dict[int, int] = {}
        for spare, total in best.items():
            for left, earned in ((spare + waits + 1, total), (spare + waits - shots, total + gold)):
                if left >= 0:
                    following[left] = max(following.get(left, 0), earned)
        best = following
    return max(best.values())


def most_damage(turns: int, cap: int, moves: list[tuple[int, int]]) -> list[int]:
    """For each count of turns, from a full resource. A move is its change to the resource, and its damage."""
    damage, table = {cap: 0}, [0]
    for _ in range(turns):
        following: dict[int, int] = {}
        for change, dealt in moves:
            for left, total in damage.items():
                if left + change >= 0 and following.get(after := min(cap, left + change), -1) < total + dealt:
                    following[after] = total + dealt
        damage = following
        table.append(max(damage.values()))
    return table


def finalboss(
    blows: list[int],
    spell_cost: list[int],
    spell_damage: list[int],
    skill_cost: list[int],
    skill_damage: list[int],
    **it: int,
) -> int | None:
    spells = [(-cost, dealt) for cost, dealt in zip(spell_cost, spell_damage, strict=True)]
    skills = [(-cost, dealt) for cost, dealt in zip(skill_cost, skill_damage, strict=True)]
    magic = most_damage(len(blows), it["max_mana"], [*spells, (it["mana_gain"], 0)])
    might = most_damage(len(blows), it["max_rage"], [*skills, (it["rage_gain"], it["plain_damage"])])
    spare = {it["max_hp"]: 0}
    for turn, blow in enumerate(blows, 1):
        strikes = max(spare.values(), default=-2) + 1
        if any(magic[count] + might[strikes - count] >= it["boss_health"] for count in range(strikes + 1)):
            return turn
        following: dict[int, int] = {}
        for hp, count in spare.items():
            for left, total in ((hp - blow, count + 1), (min(it["max_hp"], hp + it["hp_gain"]) - blow, count)):
                if left > 0:
                    following[left] = max(following.get(left, 0), total)
        spare = following
    return None


def spellbook(health: int, damage: list[int], cost: list[int]) -> int:
    best = [0]
    for left in range(1, health + 1):
        best.append(min(best[max(0, left - dealt)] + paid for dealt, paid in zip(damage, cost, strict=True)))
    return best[-1]


def hydra(start: int, cut: list[int], regrown: list[int]) -> int | None:
    net = max(lost - gained for lost, gained in zip(cut, regrown, strict=True))
    if start <= max(cut):
        return 1
    return 1 - (max(cut) - start) // net if net > 0 else None


def escape(start_mana: int, distance: int, seconds: int) -> int | None:
    mana, blinked, best = start_mana, 0, 0
    for second in range(1, seconds + 1):
        mana, blinked = (mana - 10, blinked + 60) if mana >= 10 else (mana + 4, blinked)
        best = max(best + 17, blinked)
        if best >= distance:
            return second
    return None


def chant(arrival: list[int], health: list[int]) -> int:
    spans: list[tuple[int, int]] = []
    for start, end in sorted((time - hp, time) for time, hp in zip(arrival, health, strict=True)):
        if spans and start < spans[-1][1]:
            spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
        else:
            spans.append((start, end))
    return sum((end - start) * (end - start + 1) // 2 for start, end in spans)
