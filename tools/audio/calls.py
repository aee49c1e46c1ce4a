"""Has synthetic voices call the example flows through a telephone filter and Whisper, and scores the calls."""

import re
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

import options
from air import Air
from caller import Caller, Keys, Question, ReadBack
from goals import GOALS, NOW, Goal
from line import Json, LineError, dial
from recogniser import Beams, as_input
from voices import LINE_VOICE

FLOWS = Path(__file__).resolve().parents[2] / "flows"
VOICES = ["en_US-john-medium", "en_US-ljspeech-medium"] * 2 + ["en_GB-cori-high"]
MOST_TURNS = 40


@dataclass
class Call:
    goal: Goal
    voice: str
    inputs: list[Json] = field(default_factory=list)
    transcript: list[str] = field(default_factory=list)
    read_backs: list[ReadBack] = field(default_factory=list)
    is_completed: bool = False
    stored: int = 0
    wrong: list[str] = field(default_factory=list)


def place(call: Call, seed: str, air: Air, binary: str, with_alternatives: bool) -> None:
    takes: Counter[tuple[str, str]] = Counter()

    def carry(voice: str, words: str, hints: Sequence[str] = ()) -> Beams:
        takes[voice, words] += 1
        return air.carry(voice, words, min(takes[voice, words] - 1, 4), hints)

    def listen(words: str) -> str:
        heard = carry(LINE_VOICE, words)[0][0]
        call.transcript.append(f"     ~ {heard}")
        return heard

    caller = Caller(call.goal, seed, listen)
    call.read_backs = caller.read_backs
    message: Json = {"start": {"now": NOW.isoformat(), "channel": "voice", "locale": "en-US"}}
    is_told_done = False
    with dial(binary, FLOWS / call.goal.flow, lambda *tool: {"tool_result": call.goal.tools(*tool)}) as line:
        while True:
            call.inputs.append(message)
            turn = line.send(message)
            call.transcript.append(f"line   {' '.join(turn['say'])}")
            is_told_done |= any(call.goal.ending in words for words in turn["say"])
            if turn["status"] != "waiting" or len(call.inputs) > MOST_TURNS:
                break
            answer = caller.answer(
                Question(turn["say"], turn.get("asking"), "confirming" in turn, turn["listen"]["secure"])
            )
            if answer is None:
                break
            if isinstance(answer, Keys):
                message = {"secure" if turn["listen"]["secure"] else "dtmf": answer.keys}
                call.transcript.append(f"keys   {answer.keys}")
            else:
                message = as_input(carry(call.voice, answer, turn["listen"]["hints"]), with_alternatives)
                heard = " | ".join([message.get("text", ""), *message.get("alternatives", [])])
                call.transcript += [f"caller {answer or '(a rustle)'}", f"     ~ {heard}"]
    call.is_completed = is_told_done and turn["status"] == "completed"
    score(call, turn["vars"], binary)


def score(call: Call, variables: Json, binary: str) -> None:
    for name, wish in call.goal.values.items():
        if (value := variables.get(name)) is None:
            call.is_completed = False
            continue
        call.stored += 1
        is_masked = isinstance(value, str) and value.startswith("*")
        if not (holds_secret(call, name, binary) if is_masked else is_same(value, wish.stored)):
            call.wrong.append(f"{name} is {value}, not {wish.stored}")


def is_same(value: object, wanted: object) -> bool:
    return abs(value - wanted) < 0.001 if isinstance(value, float) and isinstance(wanted, float) else value == wanted


def holds_secret(call: Call, name: str, binary: str) -> bool:
    """No turn shows a sensitive value, so the call is played again to a copy of the flow that hands it to a tool."""
    seen: list[object] = [None]

    def tools(tool: str, args: Json) -> Json:
        if tool == "reveal":
            seen.append(args.get("value"))
            return {"tool_result": {}}
        return {"tool_result": call.goal.tools(tool, args)}

    [document] = (FLOWS / call.goal.flow).glob("*.abl")
    declared = 'TOOLS:\n  reveal(value?: string) -> {}\n    description: "Show the score a value"\n'
    text, has_tools = re.subn(r"^TOOLS:\n", declared, document.read_text(encoding="utf-8"), flags=re.MULTILINE)
    hook = f"HOOKS:\n  after_turn:\n    CALL: reveal\n      WITH:\n        value: {name}\n"
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / document.name
        copy.write_text("\n".join([text, "" if has_tools else declared, hook]), encoding="utf-8")
        with dial(binary, copy, tools) as line:
            for message in call.inputs:
                line.send(message)
    return seen[-1] == call.goal.values[name].stored


def row(label: str, calls: list[Call]) -> str:
    completed = sum(call.is_completed for call in calls)
    cells = [
        label,
        f"{completed} of {len(calls)} ({completed / len(calls):.0%})",
        f"{sum(len(call.wrong) for call in calls)} of {sum(call.stored for call in calls)}",
        f"{sum(len(call.inputs) - 1 for call in calls) / len(calls):.1f}",
        str(sum(any("dtmf" in message for message in call.inputs) for call in calls)),
    ]
    return f"| {' | '.join(cells)} |"


def report(calls: list[Call]) -> None:
    print(
        "| Calls | Completed | Values wrong | Turns a call | Fell back on keys |\n| --- | ---: | ---: | ---: | ---: |"
    )
    for flow in sorted({call.goal.flow for call in calls}):
        print(row(flow, [call for call in calls if call.goal.flow == flow]))
    for voice in sorted({call.voice for call in calls}):
        print(row(voice, [call for call in calls if call.voice == voice]))
    print(row("All", calls))
    read_backs = Counter((each.was_right, each.sounded_right) for call in calls for each in call.read_backs)
    for was_right, kind in ((True, "right"), (False, "wrong")):
        total = read_backs[was_right, True] + read_backs[was_right, False]
        print(f"Read-backs of a {kind} value that sounded {kind}: {read_backs[was_right, was_right]} of {total}")
    print("The voices are synthetic. Card details are always keyed, as the line demands.")


def main() -> None:
    parser = options.parser(__doc__)
    parser.add_argument("--calls", type=int, default=104, help="how many, shared evenly among the flows")
    parser.add_argument("--seed", type=int, default=0, help="for the callers' goals, voices and words")
    parser.add_argument("--no-alternatives", action="store_true", help="send only the best transcript")
    parser.add_argument("--transcripts", action="store_true", help="print each call, with what was heard after a ~")
    args = parser.parse_args()
    if args.calls < 1:
        parser.error("--calls must be at least 1")
    air = Air(args.model, args.cache, args.threads)
    calls = []
    for number in range(args.calls):
        seed = f"{args.seed} {number}"
        rng = Random(seed)
        call = Call(GOALS[number % len(GOALS)](rng), rng.choice(VOICES))
        place(call, seed, air, args.gatherflow, not args.no_alternatives)
        calls.append(call)
        outcome = ["completed" if call.is_completed else "NOT COMPLETED", *(f"WRONG: {each}" for each in call.wrong)]
        print(f"# {number} {call.goal.flow}, {call.voice}: {'; '.join(outcome)}", flush=True)
        if args.transcripts:
            print(*call.transcript, "", sep="\n", flush=True)
    report(calls)


if __name__ == "__main__":
    try:
        main()
    except (LineError, OSError) as error:
        sys.exit(f"error: {error}")
