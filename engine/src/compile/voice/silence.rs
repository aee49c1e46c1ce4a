//! Reads a silence policy: an agent's `on_no_input`, or a step's `ON_NO_INPUT`.

use super::settings::{block, choice, ignore_rest, invalid, whole};
use super::{MAX_WAIT_MS, barge_in_layer};
use crate::compile::context::Context;
use crate::compile::messages;
use crate::diagnostic::Code;
use crate::program::{Delivery, Message, NoInput, Voice};
use crate::syntax::{Keys, Node};

const MAX_RETRIES: u32 = 20;

pub(super) fn read(node: &Node, cx: &mut Context) -> NoInput {
    let node = block(node, cx);
    let mut keys = Keys::of(&node);
    if let Some(mode) = keys.take("mode") {
        check_mode(mode, cx);
    }
    let last_words = keys.take("exhausted_message").map(|message| spoken(message, cx));
    let policy = NoInput {
        enabled: keys.take("enabled").map(|enabled| enabled.flag(cx.report)),
        timeout_ms: keys.take("timeout_ms").and_then(|ms| whole(ms, 1..=MAX_WAIT_MS, cx)),
        max_retries: keys.take("max_retries").and_then(|count| whole(count, 0..=MAX_RETRIES, cx)),
        messages: keys.take("messages").map(|list| reprompts(list, cx)).unwrap_or_default(),
        exhausted_message: last_words.map(|message| with_ssml(message, keys.take("exhausted_ssml"), cx)),
        on_exhausted: keys.take("on_exhausted").map(|target| target.word(cx.report)),
        voice: barge_in_layer(&mut keys, cx),
    };
    ignore_rest(keys, cx);
    policy
}

fn check_mode(mode: &Node, cx: &mut Context) {
    if choice(mode, &[("static", false), ("dynamic", true)], Code::VoiceInvalidValue, cx) == Some(true) {
        cx.report
            .add(Code::NeedsModel, mode.value_span(), "only a model could word these prompts, so `messages` are said")
            .help("write `mode: static`");
    }
}

fn reprompts(list: &Node, cx: &mut Context) -> Vec<Message> {
    if list.has_value() || !list.children().iter().all(Node::is_item) {
        invalid(list, "a list", "write one `- text: \"Are you there?\"` a line", cx);
        return Vec::new();
    }
    list.children().iter().map(|item| spoken(item, cx)).collect()
}

/// A text, or `text` and `ssml`.
fn spoken(node: &Node, cx: &mut Context) -> Message {
    if node.has_value() || node.children().iter().all(|entry| entry.key().is_empty()) {
        return messages::text_or_template(node, cx);
    }
    let mut keys = Keys::new(node.entries(|_| false));
    let text = keys.take("text").map(|text| messages::text_or_template(text, cx));
    if text.is_none() {
        let help = "add `text:`, which is said where SSML cannot be";
        cx.report.add(Code::VoiceInvalidValue, node.span(), "this message has no text").help(help);
    }
    let message = with_ssml(text.unwrap_or_default(), keys.take("ssml"), cx);
    ignore_rest(keys, cx);
    message
}

fn with_ssml(message: Message, ssml: Option<&Node>, cx: &mut Context) -> Message {
    let Some(ssml) = ssml else { return message };
    let own = Voice::from(Delivery { ssml: Some(cx.template(ssml)), ..Delivery::default() });
    Message { voice: own.over(&message.voice), ..message }
}
