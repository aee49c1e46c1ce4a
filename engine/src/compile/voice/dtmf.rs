//! Reads a `DTMF` block, or the `COLLECT` of a secure field.

use std::ops::RangeInclusive;

use super::VoicePlace;
use super::settings::{block, choice, invalid, whole};
use crate::compile::context::Context;
use crate::diagnostic::Code;
use crate::program::{Dtmf, FinishKeyAlone};
use crate::syntax::{Keys, Node};

const MAX_DIGITS: u32 = 32;
const TERMINATORS: [(&str, &str); 3] = [("#", "#"), ("*", "*"), ("none", "")];

pub(super) fn read(node: &Node, place: VoicePlace, cx: &mut Context) -> Dtmf {
    let node = block(node, cx);
    let mut keys = Keys::of(&node);
    let terminator = keys.take("finishOnKey");
    let dtmf = Dtmf {
        digits: keys.take("digits").and_then(|digits| range(digits, cx)),
        terminator: terminator.and_then(|key| choice(key, &TERMINATORS, Code::GatherDtmfFinishKeyInvalid, cx)),
        inter_digit_ms: keys.take("interDigitTimeoutMs").and_then(|ms| whole(ms, 500..=30_000, cx)),
        finish_key_alone: keys.take("finishKeyAlone").and_then(|meaning| finish_key_alone(meaning, place, cx)),
    };
    if place == VoicePlace::SecureField {
        keys.ignore(&["asrTimeoutMs"], cx.report);
    }
    keys.finish_as(Code::VoiceInvalidValue, Code::DuplicateKey, cx.report);
    dtmf
}

/// A count of digits: `min..max`, or one number for both.
pub(in crate::compile) fn range(node: &Node, cx: &mut Context) -> Option<RangeInclusive<u32>> {
    let written = node.word(cx.report);
    let (least, most) = written.text().split_once("..").unwrap_or((written.text(), written.text()));
    let count = |text: &str| text.trim().parse().ok().filter(|count| (1..=MAX_DIGITS).contains(count));
    let range = count(least).zip(count(most)).map(|(least, most)| least..=most).filter(|range| !range.is_empty());
    if range.is_none() {
        let help = format!("write `min..max`, as in `4..6`, each from 1 to {MAX_DIGITS}");
        invalid(node, "a range of lengths", &help, cx);
    }
    range
}

fn finish_key_alone(node: &Node, place: VoicePlace, cx: &mut Context) -> Option<FinishKeyAlone> {
    let mut meanings = vec![("no_input", FinishKeyAlone::NoInput), ("input", FinishKeyAlone::Input)];
    if place == VoicePlace::Field {
        meanings.push(("value", FinishKeyAlone::Value));
    }
    choice(node, &meanings, Code::VoiceInvalidValue, cx)
}
