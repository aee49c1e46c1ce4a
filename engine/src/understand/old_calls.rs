//! Calls that do not name a language, until their callers do.

use crate::language::{DEFAULT, Utterance, YesNo};
use crate::value::Value;

/// The text of the built-in message `key`, which `MESSAGES` can replace. `names` are those that a replacement can read.
pub(crate) fn built_in_message(key: &str, names: &[(&str, Value)]) -> String {
    let name =
        |wanted| names.iter().find(|(name, _)| *name == wanted).map(|(_, value)| value.shown()).unwrap_or_default();
    let fixed = match key {
        "gather_prompt" => return format!("Please tell me the {}.", name("fields")),
        "gather_inference_confirmation" => {
            return format!("From what you said, I have {}. Is that right?", name("fields"));
        }
        "gather_lookup_suggestion" => return format!("Did you mean {}?", name("value")),
        "gather_correction_applied" => return format!("I have changed the {}.", name("fields")),
        "gather_correction_dependents_cleared" => return format!("That affects the {}.", name("cleared_fields")),
        "tool_confirmation_request" => return format!("Shall I go ahead{}{}?", name("action_suffix"), name("details")),
        "gather_invalid_value" => "Sorry, I could not use that.",
        "gather_invalid_number" => "Sorry, I did not get a number that I can use.",
        "gather_invalid_currency" => "Sorry, I did not get an amount.",
        "gather_invalid_boolean" => "Sorry, I need a yes or a no.",
        "gather_invalid_date" => "Sorry, I did not get a day, or a time, that I can use.",
        "gather_invalid_time" => "Sorry, I need a time of day, with am or pm.",
        "gather_invalid_email" => "Sorry, I did not get an email address.",
        "gather_invalid_phone" => "Sorry, I need a whole phone number, with its area code.",
        "gather_invalid_option" => "Sorry, I did not get which one you mean.",
        "gather_date_not_in_future" => "That day has already passed.",
        "gather_date_not_in_past" => "That day is still to come.",
        "gather_more_needed" => "I need a little more to go on. Could you tell me more?",
        "error_default" => "Sorry, something went wrong.",
        "constraint_blocked" => "Sorry, I cannot do that.",
        "escalation_format" => "I am passing you to a person now.",
        "conversation_complete" => "This conversation is complete.",
        "out_of_scope" => "Sorry, I cannot help with that here.",
        "no_input" => "Sorry, I did not hear anything.",
        "no_input_exhausted" => "I still cannot hear you, so I will stop here.",
        // A handoff is announced only if the flow has words for it.
        _ => "",
    };
    fixed.to_owned()
}

impl<'t> Utterance<'t> {
    pub(crate) fn new(text: &'t str) -> Self {
        Self::in_language(text, DEFAULT)
    }
}

pub(crate) fn yes_or_no(reply: &Utterance) -> Option<YesNo> {
    reply.language().yes_or_no(reply)
}

pub(crate) fn preferences(reply: &Utterance) -> Vec<(&'static str, String)> {
    reply.language().preferences(reply)
}

pub(crate) fn spoken_digits(text: &str) -> String {
    DEFAULT.spoken_digits(text)
}
