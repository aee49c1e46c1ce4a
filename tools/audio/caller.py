"""A simulated caller, who sees no variable of the flow and knows a value that is read back only by its sound."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import TypeVar

from goals import Goal
from wishes import Wish, plain, value_in, yes_or_no

T = TypeVar("T")

PATIENCE = 4
"""How often a caller gives one answer before hanging up."""
RUSTLE_RATE = 0.03
YES = ["Yes.", "Yes.", "Yeah.", "That's right.", "Correct.", "Yes, that's right.", "Yep.", "Yes, it is."]
GO_AHEAD = ["Yes.", "Yes, please.", "Go ahead.", "Yes, that's right.", "Sure.", "Sounds good."]
NO = ["No.", "No.", "No, that's wrong.", "No, that's not right.", "Nope."]


@dataclass(frozen=True)
class Question:
    """All that a caller is told of a turn."""

    messages: list[str]
    field: str | None
    is_read_back: bool
    is_secure: bool


@dataclass(frozen=True)
class Keys:
    keys: str


@dataclass(frozen=True)
class ReadBack:
    was_right: bool
    sounded_right: bool


class Caller:
    def __init__(self, goal: Goal, seed: str, listen: Callable[[str], str]) -> None:
        self.goal, self.seed, self.listen = goal, seed, listen
        self.asked: Counter[str] = Counter()
        self.read_backs: list[ReadBack] = []
        self.has_agreed = False

    def answer(self, question: Question) -> str | Keys | None:
        """Words, keys, "" for a rustle with no words, or None to hang up."""
        words, field = question.messages[-1] if question.messages else "", question.field or ""
        if question.is_secure:
            return Keys(self.goal.secrets[field])
        # A stream for each question, so that a change to one part of a flow leaves the other answers as they were.
        self.asked[words] += 1
        rng = Random(f"{self.seed} {field or words} {question.is_read_back} {self.asked[words]}")
        if rng.random() < RUSTLE_RATE:
            return ""
        if "want to stop" in words:
            return "No, I don't."
        if "Shall we carry on" in words:
            return "Yes, let's carry on."
        wish = self.wish_for(field, words)
        if wish is None and question.is_read_back:
            wish = yes_or_no(self.has_agreed)
        if wish is None:
            return self.judge_summary(words, rng) if self.goal.summary else None
        if question.is_read_back:
            return rng.choice(NO if self.faults(words, lambda text: not wish.is_heard_in(value_in(text))) else YES)
        for pattern, part in wish.parts.items():
            if re.search(pattern, words, re.IGNORECASE):
                return part
        return self.give(field or words, wish, "key" in " ".join(question.messages).lower(), rng)

    def wish_for(self, field: str, words: str) -> Wish | None:
        by_words = (wish for pattern, wish in self.goal.answers.items() if re.search(pattern, words))
        return self.goal.values.get(field) or self.goal.answers.get(field) or next(by_words, None)

    def give(self, topic: str, wish: Wish, offers_keys: bool, rng: Random) -> str | Keys | None:
        earlier = self.asked[f"gave {topic}"]
        self.asked[f"gave {topic}"] += 1
        if earlier >= PATIENCE:
            return None
        if earlier >= 2 and offers_keys and wish.keys:
            return Keys(f"{wish.keys}#")
        if earlier and wish.careful:
            return wish.careful[(earlier - 1) % len(wish.careful)]
        fresh = [wording for wording in wish.wordings if not self.asked[f"said {topic} {wording}"]]
        wording = rng.choice(fresh or wish.wordings)
        self.asked[f"said {topic} {wording}"] += 1
        return wording

    def judge_summary(self, words: str, rng: Random) -> str | None:
        def first_fault(text: str) -> str:
            for name, pattern in self.goal.summary.items():
                place = re.search(pattern, plain(text))
                if not place or not self.goal.values[name].is_heard_in(place[1]):
                    return name
            return ""

        name = self.faults(words, first_fault)
        self.has_agreed = not name
        if not name:
            return rng.choice(GO_AHEAD)
        self.asked["objected"] += 1
        if self.asked["objected"] > PATIENCE:
            return None
        wish, label = self.goal.values[name], name.replace("_", " ")
        value = (wish.careful or wish.wordings)[0]
        return rng.choice([f"No, I need to change the {label}.", f"No, that's wrong. {value}"])

    def faults(self, words: str, find: Callable[[str], T]) -> T:
        """What `find` makes of the sound of the words. What it makes of their text is only noted, for the score."""
        found = find(self.listen(words))
        self.read_backs.append(ReadBack(was_right=not find(words), sounded_right=not found))
        return found
