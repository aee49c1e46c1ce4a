"""The values that a caller has in mind: how each is said, and how the caller knows it in a read-back.

Nothing here shares code with the engine's reader, so that its faults cannot cancel out.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date, time, timedelta
from difflib import get_close_matches
from random import Random

from text_to_num import alpha2digit

DIGITS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
ALPHABET = (
    "alpha bravo charlie delta echo foxtrot golf hotel india juliet kilo lima mike november oscar papa quebec romeo "
    "sierra tango uniform victor whiskey x-ray yankee zulu"
).split()
SAME_SOUND = {"won": "1", "to": "2", "too": "2", "for": "4", "fore": "4", "ate": "8"}
FRAME = re.compile(r"^.*?\b(heard|herd|is it|i have|did you mean)\b|\b(for the \w+ )?is that (right|write)\b.*")


@dataclass(frozen=True)
class Wish:
    stored: object
    """What the flow should end up with. Only the score looks at it."""
    wordings: Sequence[str]
    """For a first answer."""
    is_heard_in: Callable[[str], bool]
    careful: Sequence[str] = ()
    """For later answers, in order."""
    keys: str | None = None
    parts: dict[str, str] = field(default_factory=dict)
    """Answers to follow-up questions, by a pattern of the question."""


def plain(text: str) -> str:
    """Lower case, with numbers in digits and no punctuation."""
    # The letter O is kept from the library, which would make it a zero.
    text = re.sub(r"\bo\b", "o_", text.lower().replace("@", " at "))
    text = alpha2digit(text, "en", threshold=0)
    text = re.sub(r"\b([ap])\.? ?m\b", r"\1m", text)
    return " ".join(re.findall(r"[a-z]+|\d+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text)))


def value_in(read_back: str) -> str:
    return FRAME.sub("", plain(read_back)).strip()


def digits_in(heard: str) -> str:
    return re.sub(r"\D", "", re.sub(r"\boh?\b", "0", heard)) or "".join(
        SAME_SOUND.get(word, "") for word in heard.split()
    )


def characters_in(heard: str) -> str:
    """What was spelled, where "b as in bravo" is one letter."""
    return re.sub(r"\b\w+ as in (\w)\w*", r"\1", heard).replace(" ", "")


def spelling_in(heard: str) -> str:
    """What follows "spelled" or, if that word was lost, the letters at the end."""
    found = re.search(r"\bspel\w+ (.*)", heard) or re.search(r"\b((?:[a-z] )+[a-z])$", heard)
    return characters_in(found[1] if found else heard)


def nth(number: int) -> str:
    return f"{number}{'th' if 10 < number < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def spell(word: str) -> str:
    return ", ".join(word.upper())


def spell_out(word: str) -> str:
    return ", ".join(f"{letter}, as in {ALPHABET[ord(letter) - ord('A')]}" for letter in word.upper())


def framed(wordings: Sequence[str], *frames: str) -> list[str]:
    return [frame.format(wording) for wording in wordings for frame in ("{}.", *frames)]


def code(rng: Random, length: int, letters: str = "", dash: str = "") -> Wish:
    digits = "".join(rng.choices("0123456789", k=length))
    size = 4 if length % 4 == 0 else 3
    groups = [digits[start : start + size] for start in range(0, length, size)]
    grouped = ", ".join(" ".join(DIGITS[int(digit)] for digit in group) for group in groups)
    slow = ", ".join(DIGITS[int(digit)] for digit in digits)
    ways = [grouped, grouped.replace("zero", "oh"), re.sub(r"\b(\w+) \1\b", r"double \1", grouped), slow]
    lead = f"{'-'.join(letters)}, " if letters else ""
    return Wish(
        letters + dash + digits,
        framed([lead + way for way in ways], "It's {}.", "Sure, it's {}.", "The number is {}."),
        lambda heard: digits_in(heard) == digits and characters_in(heard).startswith(letters.lower()),
        [f"{lead}{slow}.", f"{spell_out(letters)}, {grouped}.".lstrip(", "), f"It is {lead}{grouped}."],
        keys=digits,
    )


def count(number: int, *frames: str) -> Wish:
    one_by_one = " ".join(DIGITS[int(digit)] for digit in str(number))
    return Wish(
        number,
        framed([str(number), one_by_one] if number > 99 else [str(number)], *frames),
        lambda heard: digits_in(heard) == str(number),
        [frames[0].format(number), f"{one_by_one if number > 99 else number}."],
        keys=str(number),
    )


def amount(dollars: int, cents: int) -> Wish:
    full = f"{dollars} dollars and {cents} cents" if cents else f"{dollars} dollars"
    ways = [full, f"{dollars} dollars {cents}"] if cents else [full, f"{dollars} bucks", str(dollars)]
    return Wish(
        dollars + cents / 100,
        framed(ways, "{}, please.", "Let's do {}.", "I'd like to move {}."),
        lambda heard: digits_in(heard) == f"{dollars}{cents or ''}",
        [f"{full}."],
        keys=f"{dollars}*{cents:02}",
    )


def names_day(heard: str, day: date) -> bool:
    month = f"{day:%B}".lower()
    return bool(re.search(rf"\b{day.day} (of )?{month}|{month} (the )?{day.day}\b", heard))


def day(today: date, days_ahead: int) -> Wish:
    meant = today + timedelta(days_ahead)
    full = f"{meant:%B} {nth(meant.day)}"
    ways = [full, f"the {nth(meant.day)} of {meant:%B}", f"{meant:%A}, {full}"]
    if 0 < abs(days_ahead) < 7:
        ways += [f"{meant:%A}", f"on {meant:%A}"]
    ways += {-1: ["yesterday"] * 3, 0: ["today"] * 3, 1: ["tomorrow"] * 3}.get(days_ahead, [])
    frames = ["It was {}.", "It happened {}."] if days_ahead < 0 else ["{}, please.", "How about {}?", "{} works."]
    return Wish(
        meant.isoformat(),
        framed(ways, *frames),
        lambda heard: names_day(heard, meant),
        [f"{meant:%A}, the {nth(meant.day)} of {meant:%B}.", f"{full}."],
        keys=f"{meant:%m%d}",
        parts={"day of the month": f"The {nth(meant.day)}."},
    )


def birth_date(born: date) -> Wish:
    year = f"19 {born:%y}"
    ways = [f"{born:%B} {nth(born.day)}, {year}", f"the {nth(born.day)} of {born:%B}, {year}"]
    return Wish(
        born.isoformat(),
        framed([*ways, f"{born:%B} {nth(born.day)}, {born:%y}"], "It's {}.", "I was born on {}."),
        lambda heard: names_day(heard, born) and str(born.year) in digits_in(heard),
        framed(ways),
        keys=f"{born:%m%d%Y}",
        parts={
            "the year": f"{year}.",
            "day and the month": f"{born:%B} {nth(born.day)}.",
            "day of the month": f"The {nth(born.day)}.",
        },
    )


def clock(at: time) -> Wish:
    """A time after noon."""
    hour = at.hour % 12 or 12
    bare = f"{hour} {at.minute}" if at.minute else str(hour)
    idioms = {0: f"{hour} o'clock", 15: f"quarter past {hour}", 30: f"half past {hour}"}
    part = "evening" if at.hour >= 17 else "afternoon"
    ways = [bare, f"{bare} PM", f"{bare} in the {part}", idioms.get(at.minute, f"quarter to {hour % 12 + 1}")]
    return Wish(
        f"{at:%H:%M}",
        framed(ways, "At {}.", "{}, please.", "Around {}."),
        lambda heard: digits_in(heard) in (bare.replace(" ", ""), f"{hour}{at:%M}") and "am" not in heard.split(),
        [f"At {bare} PM.", f"{bare} in the {part}."],
        parts={"in the morning": f"In the {part}."},
    )


def option(stored: object, *wordings: str, heard_as: str | None = None) -> Wish:
    """A listener knows the few choices, and takes "patigo" for the patio."""
    word = heard_as or str(stored)

    def is_heard_in(heard: str) -> bool:
        words = heard.split()
        runs = ["".join(words[start : start + size]) for start in range(len(words)) for size in (1, 2, 3)]
        return bool(get_close_matches(word, runs, cutoff=0.75))

    return Wish(stored, wordings, is_heard_in)


def yes_or_no(answer: bool, *wordings: str) -> Wish:
    usual = ["Yes.", "Yeah.", "Yes, please."] if answer else ["No.", "Nope."]
    return option(answer, *(wordings or usual), heard_as="yes" if answer else "no")


def name(*words: str) -> Wish:
    whole = " ".join(words)
    return Wish(
        whole,
        framed([whole], "It's {}.", "My name is {}."),
        lambda heard: spelling_in(heard) == "".join(words).lower(),
        [
            f"{whole}. That's {'. '.join(map(spell, words))}.",
            f"{'. '.join(map(spell_out, words))}.",
            f"My name is {whole}.",
        ],
        parts={"first name": f"{words[0]}. {spell(words[0])}.", "surname": f"{words[-1]}. {spell(words[-1])}."},
    )


def email(words: Sequence[str], number: str, domain: str) -> Wish:
    address = f"{'.'.join(words)}{number}@{domain}"
    ending = f"{' '.join(number)} at {domain.replace('.', ' dot ')}".strip()

    def sound_of(text: str) -> str:
        return characters_in(re.sub(r"\bdot\b", "", text))

    return Wish(
        address,
        framed([f"{' dot '.join(words)} {ending}"], "It's {}.", "My email is {}."),
        lambda heard: sound_of(heard) == sound_of(plain(address)),
        [f"{', dot, '.join(map(way, words))}, {ending}." for way in (spell, spell_out)],
    )
