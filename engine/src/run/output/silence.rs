//! The silence policies of a step and its agent, and what they say about one silence.

use crate::program::{Message, NoInput, Voice};

const DEFAULT_MAX_RETRIES: u32 = 3;

/// What to do about a silence.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Silence<'a> {
    Ignored,
    /// Both are said as one message.
    Reprompt {
        agent: Option<&'a Message>,
        step: Option<&'a Message>,
    },
    Exhausted(Option<&'a Message>),
}

/// `count` is 1 for the first silence.
pub(crate) fn silence<'a>(step: Option<&'a Voice>, agent: &'a Voice, count: u32) -> Silence<'a> {
    let policies = || [step, Some(agent)].into_iter().filter_map(policy);
    if policies().find_map(|policy| policy.enabled) == Some(false) {
        return Silence::Ignored;
    }
    if count > policies().find_map(|policy| policy.max_retries).unwrap_or(DEFAULT_MAX_RETRIES) {
        return Silence::Exhausted(policies().find_map(|policy| policy.exhausted_message.as_ref()));
    }
    let position = count.saturating_sub(1) as usize;
    Silence::Reprompt {
        agent: policy(Some(agent)).and_then(|policy| policy.messages.get(position).or(policy.messages.last())),
        step: policy(step).and_then(|policy| policy.messages.get(position)),
    }
}

/// The policies' own voice settings, which outrank all others for the messages that a silence brings.
pub(crate) fn silence_voices<'a>(step: Option<&'a Voice>, agent: &'a Voice) -> impl Iterator<Item = &'a Voice> {
    [step, Some(agent)].into_iter().filter_map(policy).map(|policy| &policy.voice)
}

fn policy(layer: Option<&Voice>) -> Option<&NoInput> {
    Some(&layer?.hearing.as_ref()?.no_input)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compile::fragment::Fragment;

    #[test]
    fn the_agents_last_message_repeats_and_the_steps_does_not() {
        let fragment = Fragment::clean(
            "CONVERSATION:\n  listening:\n    on_no_input:\n      enabled: false\n      max_retries: 1\n      \
             exhausted_message: Bye\n      messages:\n        - text: Hello?\n          ssml: <s>Hello?</s>\n\
             VOICE:\n  ON_NO_INPUT: { enabled: true, max_retries: 2, messages: [\"Which port?\"] }",
        );
        let words = |message: Option<&Message>| message.map(Message::authored_words).unwrap_or_default();
        let outcome = |step, count| match silence(step, &fragment.agent, count) {
            Silence::Ignored => "ignored".to_owned(),
            Silence::Reprompt { agent, step } => format!("{}|{}", words(agent), words(step)),
            Silence::Exhausted(message) => words(message),
        };
        assert_eq!(
            [1, 2, 3].map(|count| outcome(Some(&fragment.step), count)),
            ["Hello?|Which port?", "Hello?|", "Bye"]
        );
        assert_eq!(outcome(None, 1), "ignored");
    }
}
