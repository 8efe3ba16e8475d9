"""Damage of the kinds that files meet: cuts, flipped bytes, lost or repeated lines, and values of the wrong type."""

import json
import re

NUMBERS = [
    0,
    -1,
    1,
    0.5,
    -100,
    1e-320,
    50257,
    50364,
    51865,
    2**31,
    2**32,
    10**9,
    10**18,
    -(10**18),
    2**63,
    10**30,
    1e308,
]
NUMBERS += [-1e308, 10**400, float("nan"), float("inf"), float("-inf")]
TEXTS = [
    "",
    " ",
    "\n",
    "\0",
    "\ud800",
    "\udcff",
    "\u0301",
    "\u00a0",
    "\x1c",
    "1e999",
    "nan",
    "-5",
    "<|0.00|>",
    "[_BEG_]",
]
TEXTS += ["a b", "日本 語", '"', "<s>", "▁", "²", "x" * 3000]
VALUES = [*NUMBERS, *TEXTS, None, True, False, [], {}, [[]], [None], [{}], {"a": 1}, ["a"], [1, 2]]
_NUMBER = re.compile(rb"-?\d+(?:\.\d+)?")
_QUOTED = re.compile(rb'(?<=")[^"\n]*(?=")')


def _cut(data, random):
    return data[: random.randrange(len(data))]


def _flip(data, random):
    data = bytearray(data)
    for _ in range(random.choice([1, 1, 3])):
        data[random.randrange(len(data))] ^= 1 << random.randrange(8)
    return bytes(data)


def _splice(data, random):
    at, other, length = random.randrange(len(data)), random.randrange(len(data)), random.choice([1, 4, 30])
    return data[:at] + random.choice([b"", bytes(length), data[other : other + length]]) + data[at + length :]


def _lines(data, random):
    lines = data.splitlines(keepends=True)
    _disturb(lines, random)
    return b"".join(lines)


def _disturb(items, random):
    first, second = random.randrange(len(items)), random.randrange(len(items))
    match random.randrange(5):
        case 0:
            items.insert(first, items[second])
        case 1:
            items[first], items[second] = items[second], items[first]
        case 2:
            del items[first]
        case 3:
            del items[first:]
        case 4:
            items.reverse()


def _replaced(pattern, data, new, random):
    found = list(pattern.finditer(data))
    match = found and random.choice(found)
    return data[: match.start()] + new + data[match.end() :] if match else data


def _number(data, random):
    return _replaced(_NUMBER, data, json.dumps(random.choice(NUMBERS)).encode(), random)


def _quoted(data, random):
    new = random.choice([random.choice(TEXTS).encode(errors="replace"), *_QUOTED.findall(data[:5000])[:1]])
    return _replaced(_QUOTED, data, new, random)


def _tree(data, random):
    try:
        documents = [json.loads(data)]
    except ValueError:
        try:
            documents = [json.loads(line) for line in data.splitlines()]
        except ValueError:
            return _number(data, random)
    holder, key = documents, random.randrange(len(documents))
    while isinstance(inner := holder[key], dict | list) and inner and (holder is documents or random.random() < 0.8):
        holder, key = inner, random.choice(list(inner) if isinstance(inner, dict) else range(len(inner)))
    choice, value = random.random(), holder[key]
    if choice < 0.2:
        del holder[key]
    elif choice < 0.6 and isinstance(value, list) and value:
        _disturb(value, random)
    elif choice < 0.7 and isinstance(value, str | int | float):
        holder[key] = random.choice(TEXTS if isinstance(value, str) else NUMBERS)
    else:
        holder[key] = random.choice(VALUES)
    return "".join(json.dumps(each) + "\n" for each in documents).encode()


def mutated(data, random):
    for _ in range(random.choice([1, 1, 2, 3])):
        kinds = [_cut, _flip, _splice, _lines, _number, _quoted]
        kinds += [_tree] * 14 if data[:1] in b"[{" else [_flip, _lines, _number]
        data = data and random.choice(kinds)(data, random)
    return data
