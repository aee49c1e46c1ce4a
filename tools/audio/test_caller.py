"""The score is only as good as the caller's ear."""

import unittest
from datetime import date, time

import wishes
from caller import NO, YES, Caller, Keys, Question, ReadBack
from goals import Goal


def caller(hears: str) -> Caller:
    goal = Goal("meter", {"reading": wishes.count(415, "It shows {}.")}, "saved")
    return Caller(goal, "a seed", lambda _words: hears)


def asking(*messages: str, is_read_back: bool = False) -> Question:
    return Question(list(messages), "reading", is_read_back, is_secure=False)


class CallerTest(unittest.TestCase):
    def test_a_read_back_is_judged_by_its_sound_and_not_by_its_text(self) -> None:
        for written, heard, answers, noted in [
            ("415", "four hundred and fifteen", YES, ReadBack(was_right=True, sounded_right=True)),
            ("415", "450", NO, ReadBack(was_right=True, sounded_right=False)),
            ("450", "415", YES, ReadBack(was_right=False, sounded_right=True)),
        ]:
            listener = caller(f"I heard {heard}. Is that right?")
            self.assertIn(listener.answer(asking(f"I heard {written}. Is that right?", is_read_back=True)), answers)
            self.assertEqual(listener.read_backs, [noted])

    def test_keys_come_third_and_only_if_offered_and_then_patience_ends(self) -> None:
        for prompt, keyed in [("Say or key in the reading.", [2, 3]), ("What is the reading?", [])]:
            listener = caller("")
            answers = [listener.answer(asking(prompt)) for _ in range(5)]
            self.assertEqual([nth for nth, answer in enumerate(answers) if isinstance(answer, Keys)], keyed)
            self.assertIsNone(answers[4])

    def test_a_near_value_does_not_pass_for_the_right_one(self) -> None:
        address = wishes.email(["brooks"], "7", "example.net")
        for wish, right, wrong in [
            (wishes.count(415, "{}"), "4-1-5", "4,150"),
            (wishes.amount(12, 50), "$12.50", "$12.15"),
            (wishes.clock(time(19, 30)), "7.30 p.m.", "7.30 a.m."),
            (wishes.day(date(2027, 3, 1), 2), "Wednesday the 3rd of March", "Saturday the 13th of March"),
            (wishes.name("Kevin"), "Kevin, felt K-E-V-I-N", "Kevin, spelled K-E-V-A-N"),
            (address, "B-R-O-O-K-S-7 at example.net", "B-R-O-K-S-7 at example.net"),
            (wishes.option("patio"), "Patigo", "inside"),
        ]:
            for heard, is_right in [(right, True), (wrong, False)]:
                value = wishes.value_in(f"I heard {heard}. Is that right?")
                self.assertEqual(wish.is_heard_in(value), is_right, heard)
