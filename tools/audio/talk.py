"""Talk to a flow through your microphone and speakers. Type digits and Enter to press keys, and Ctrl-C to hang up."""

import json
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import keypad
import microphone
import options
import voices
from line import Json, Line, LineError, Tools, dial
from recogniser import Recogniser, as_input
from telephone import Samples

PAUSE_MS = 900
"""Ends an answer, unless the flow sets END_OF_SPEECH_TIMEOUT_MS."""


def mocked(path: Path | None) -> Tools:
    """Answers as `gatherflow run --mocks` does, and fails a call that no mock fits."""
    mocks: dict[str, list[Json]] = json.loads(path.read_text(encoding="utf-8")).get("tools", {}) if path else {}
    used: set[int] = set()

    def answer(name: str, args: Json) -> Json:
        fitting = [mock for mock in mocks.get(name, []) if mock.get("when", {}).items() <= args.items()]
        if not fitting:
            print(f"call> {name} fails, since no mock fits it")
            return {"tool_error": {"message": "No mock fits"}}
        mock = next((mock for mock in fitting if id(mock) not in used), fitting[-1])
        used.add(id(mock))
        return {key: value for key, value in mock.items() if key != "when"}

    return answer


def take_answer(listen: Json, sound: Iterator[Samples], recogniser: Recogniser, shows_words: bool) -> Json:
    if "speech" in listen["input"]:
        pause_ms = listen.get("end_of_speech_ms", PAUSE_MS)
        speech = microphone.next_answer(sound, listen["timeout_ms"], pause_ms, keypad.is_pressed)
        if not keypad.is_pressed():
            message = as_input(recogniser.hear(speech, listen["hints"]) if len(speech) else [("", 0)])
            words = message.get("text")
            print(" you>", "(silence)" if not words else words if shows_words and not listen["secure"] else "(speech)")
            return message
    keys = keypad.entry()
    return {"dtmf": keys} if keys else {"no_input": True}


def converse(line: Line, locale: str, say: Callable[[str], None], answer: Callable[[Json], Json]) -> str:
    turn = line.send({"start": {"channel": "voice", "locale": locale}})
    while True:
        for words in turn["say"]:
            print("flow>", words, flush=True)
            say(words)
        if turn["status"] != "waiting":
            return str(turn["status"])
        try:
            turn = line.send(answer(turn["listen"]))
        except EOFError:
            turn = line.send({"hangup": True})


def main() -> None:
    parser = options.parser(__doc__)
    parser.add_argument("flow", type=Path, help="a document, or a folder of them")
    parser.add_argument("--mocks", type=Path, help="answers to the flow's tool calls")
    parser.add_argument("--locale", default="en-US", help="your region; only English is heard")
    parser.add_argument("--voice", default=voices.LINE_VOICE, help="the line's, from rhasspy/piper-voices")
    parser.add_argument("--wav", type=Path, help="a recording of all your answers, in place of microphone and speakers")
    parser.add_argument("--show-words", action="store_true", help="print what was heard, sensitive answers too")
    args = parser.parse_args()
    recording = microphone.recorded(args.wav) if args.wav else None
    if not recording:
        microphone.check_devices()

    def say(words: str) -> None:
        if not recording:
            microphone.play(voices.speak(args.voice, words))

    def answer(listen: Json) -> Json:
        return take_answer(listen, recording or microphone.live(), recogniser, args.show_words)

    with dial(args.gatherflow, args.flow, mocked(args.mocks)) as line, keypad.unechoed():
        recogniser = Recogniser(args.model, args.cache, args.threads)
        print(" end>", converse(line, args.locale, say, answer))


if __name__ == "__main__":
    try:
        main()
    except (LineError, OSError, ValueError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
