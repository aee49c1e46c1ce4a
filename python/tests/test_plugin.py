import shutil
from pathlib import Path
from unittest import mock

import pytest

GAME = '(version: 1, turns: [(start: (x: 1, y: 2), piece: "rook")])'


@pytest.fixture
def flow(pytester: pytest.Pytester, starter: Path) -> Path:
    return Path(shutil.copytree(starter, pytester.path / "repairs"))


def test_each_fixture_is_a_test_that_fails_with_its_report(pytester: pytest.Pytester, flow: Path) -> None:
    happy = (flow / "starter.happy.ron").read_text()
    (flow / "starter.wrong.ron").write_text(happy.replace('asking: "day"', 'asking: "order"'))
    result = pytester.runpytest("-v")
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(["repairs/starter.happy.ron::replay PASSED*", "*you> it is 20418*"])
    pytester.runpytest("-k", "happy").assert_outcomes(passed=1, deselected=1)
    pytester.runpytest("-p", "no:gatherflow").assert_outcomes()


def test_a_fixture_with_a_slip_fails_and_is_not_passed_over(pytester: pytest.Pytester, flow: Path) -> None:
    (flow / "starter.empty.ron").write_text("")
    (flow / "other.slip.ron").write_text("(version: 1, turns: [(start: (), sey: [])])")
    (pytester.path / "far.ron").write_text('(version: 1, flow: "repairs", turns: [(start: ()), (text: two)])')
    (pytester.mkdir("moved") / "orphan.ron").write_text("(version: 1, turns: [(start: ())])")
    (pytester.path / "sound.ron").write_text('(version: 1, flow: "repairs", turns: [(start: (), asking: "order")])')
    pytester.runpytest().assert_outcomes(passed=2, failed=4)


def test_other_programs_files_are_left_alone(pytester: pytest.Pytester, flow: Path) -> None:
    (flow / "theme.ron").write_text("(version: 1, colour: Blue)")
    assets = pytester.mkdir("assets")
    (assets / "game.ron").write_text(GAME)
    (assets / "binary.ron").write_bytes(bytes(range(256)))
    pytester.runpytest().assert_outcomes(passed=1)


def test_a_folder_is_listed_once_however_many_fixtures_it_holds(pytester: pytest.Pytester, flow: Path) -> None:
    for name in "abc":
        shutil.copy(flow / "starter.happy.ron", flow / f"starter.{name}.ron")
    with mock.patch.object(Path, "iterdir", autospec=True, side_effect=Path.iterdir) as iterdir:
        pytester.runpytest().assert_outcomes(passed=4)
    assert iterdir.call_args_list.count(mock.call(flow)) == 1


def test_the_report_of_a_refusal_does_not_quote_the_input(pytester: pytest.Pytester, flow: Path) -> None:
    pytester.makepyfile("""
        import asyncio, gatherflow, gatherflow.voice
        PIN, PROGRAM = str(731_905), gatherflow.load("repairs")
        def test_start(): PROGRAM.start(vars={"pin": PIN.encode()})
        def test_restore(): PROGRAM.restore(PIN)
        def test_send(): PROGRAM.start()[0].send(secure=PIN)
        def test_answer():
            call = gatherflow.voice.Call(*PROGRAM.start())
            call.mark_heard()
            asyncio.run(call.answer(PIN, confidence=7))
    """)
    result = pytester.runpytest("--tb=long")
    result.assert_outcomes(passed=1, failed=4)
    assert "731905" not in result.stdout.str()
