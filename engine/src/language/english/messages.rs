//! The built-in messages and the server's notices.

use super::wording::word;
use crate::language::interface::{BuiltIn, Lacking, Notice, Reason, Spoken, Wording};

pub(super) fn message(message: &BuiltIn) -> String {
    let fixed = match message {
        BuiltIn::Prompt { field } => return format!("Please tell me the {field}."),
        BuiltIn::Rejected(reason) => rejection(*reason),
        BuiltIn::ConfirmInferred { values } => {
            let values: Vec<_> = values.iter().map(|(field, value)| format!("{value} for the {field}")).collect();
            let values = word(Wording::Spoken(Spoken::All(&values)));
            return format!("From what you said, I have {values}. Is that right?");
        }
        BuiltIn::SuggestEntry { value } => return format!("Did you mean {}?", value.shown()),
        BuiltIn::ReadBack { value, .. } => return format!("I heard {value}. Is that right?"),
        BuiltIn::ReadBackOther { field, value } => return format!("For the {field}, I heard {value}. Is that right?"),
        BuiltIn::ReadBackNext { value, .. } => return format!("Sorry. Is it {value}?"),
        BuiltIn::ConfirmHidden { field } => {
            return format!("I have the {field}, and will not repeat it. Shall I use it?");
        }
        BuiltIn::Choice { values } => return format!("Which is it, {values}?"),
        BuiltIn::AskForRest { lacking, field, names_field: true } => {
            return format!("For the {field}: {}", rest(*lacking).to_lowercase());
        }
        BuiltIn::AskForRest { lacking, .. } => rest(*lacking),
        BuiltIn::OutOfBounds { reason, bound, is_moment } => {
            let limit = match (*reason == Reason::TooLow, is_moment) {
                (true, true) => "earliest",
                (false, true) => "latest",
                (true, false) => "least",
                (false, false) => "most",
            };
            return format!("Sorry, the {limit} I can take is {bound}.");
        }
        BuiltIn::InviteSpelling => "You can spell it out, one character at a time.",
        BuiltIn::InviteKeypad => "You can also use your keypad.",
        BuiltIn::Corrected { fields } => return format!("I have changed the {}.", word(Wording::Fields(fields))),
        BuiltIn::DependentsCleared { fields } => return format!("That affects the {}.", word(Wording::Fields(fields))),
        BuiltIn::ConfirmTool { tool, arguments } => {
            return format!(
                "Shall I go ahead{}{}?",
                word(Wording::ToolAction(tool)),
                word(Wording::ToolDetails(arguments))
            );
        }
        BuiltIn::Escalation { .. } => "I am passing you to a person now.",
        // A handoff is announced only if the flow has words for it.
        BuiltIn::Handoff { .. } => "",
        BuiltIn::Help { accepted, range } => return super::requests::help(accepted, range.as_deref()),
        BuiltIn::TakeYourTime => "Of course. Take your time.",
        BuiltIn::CannotGoBack => "Sorry, I cannot go back to that from here.",
        BuiltIn::OfferToGoOn => "I can pass you to a person, but it may be quicker with me. Shall we carry on?",
        BuiltIn::ConfirmStop => "Do you want to stop here?",
        BuiltIn::Goodbye => "All right. Goodbye.",
        BuiltIn::MoreNeeded => "I need a little more to go on. Could you tell me more?",
        BuiltIn::Error => "Sorry, something went wrong.",
        BuiltIn::ConstraintBlocked => "Sorry, I cannot do that.",
        BuiltIn::Complete => "This conversation is complete.",
        BuiltIn::OutOfScope => "Sorry, I cannot help with that here.",
        BuiltIn::ChooseIntent { intents } => return format!("Which do you need: {intents}?"),
        BuiltIn::NoInput => "Sorry, I did not hear anything.",
        BuiltIn::NoInputExhausted => "I still cannot hear you, so I will stop here.",
    };
    fixed.to_owned()
}

fn rest(lacking: Lacking) -> &'static str {
    match lacking {
        Lacking::HalfOfDay => "Is that in the morning, or in the afternoon or evening?",
        Lacking::Time => "At what time?",
        Lacking::Day => "On which day?",
        Lacking::DayOfMonth => "Which day of the month?",
        Lacking::DayAndMonth => "And the day and the month?",
        Lacking::Year => "And the year?",
        Lacking::FirstName => "And the first name?",
        Lacking::Surname => "And the surname?",
        Lacking::Rest => "And the rest?",
    }
}

fn rejection(reason: Reason) -> &'static str {
    match reason {
        Reason::InvalidValue => "Sorry, I could not use that.",
        Reason::InvalidNumber => "Sorry, I did not get a number that I can use.",
        Reason::InvalidCurrency => "Sorry, I did not get an amount.",
        Reason::InvalidBoolean => "Sorry, I need a yes or a no.",
        Reason::InvalidDate => "Sorry, I did not get a day, or a time, that I can use.",
        Reason::InvalidTime => "Sorry, I need a time of day, with am or pm.",
        Reason::InvalidEmail => "Sorry, I did not get an email address.",
        Reason::InvalidPhone => "Sorry, I need a whole phone number, with its area code.",
        Reason::InvalidOption => "Sorry, I did not get which one you mean.",
        Reason::DateNotInFuture => "That day has already passed.",
        Reason::DateNotInPast => "That day is still to come.",
        Reason::TooLow | Reason::TooHigh => "Sorry, that is outside what I can take.",
        Reason::Mismatch => "Sorry, that does not match our records.",
        Reason::Unsure => "Sorry, I am not sure that I got that.",
        Reason::Refused => "Sorry about that.",
    }
}

pub(super) fn notice(notice: Notice) -> &'static str {
    match notice {
        Notice::CallFailed => "Sorry, something has gone wrong. Please call again later.",
        Notice::UseKeypad => "Sorry, I cannot hear you just now. Please use your keypad.",
        Notice::TransferFailed => "Sorry, nobody can take your call just now. Please call again later.",
    }
}

pub(super) const PAGE_WORDS: &[(&str, &str)] = &[
    ("title", "Chat"),
    ("topics", "Topics"),
    ("start_again", "Start again"),
    ("choose_topic", "What would you like to do?"),
    ("needs_script", "This chat needs JavaScript."),
    ("no_person", "This needs a person, but nobody can join this chat."),
    ("handed_off", "This cannot be done in this chat."),
    ("contact_us", "Please contact us in another way."),
    ("offer_to_go_on", "Nobody can join this chat, but I may be able to help. Shall we carry on?"),
    ("failed", "Something went wrong, and the chat cannot go on."),
    ("ended", "The chat has ended."),
    ("expired", "This chat has expired."),
    (
        "in_doubt",
        "This chat is no longer open, but your last message may have gone through. Check with us before you start again.",
    ),
    ("new_chat", "Start a new chat"),
    ("unreachable", "The server cannot be reached."),
    ("no_answer", "No answer came. Please send that again: it will not count twice."),
    ("not_used", "This chat had already moved on, so your last message was not used."),
    ("gap", "Part of this chat is not shown here."),
    ("confirm_restart", "Start again? This chat and your answers will be erased."),
    ("keep_chat", "Keep this chat"),
    ("needs_phone", "Works only by phone"),
    ("needs_tools", "Needs tools that are not connected"),
    ("close", "Close"),
    ("rate_limited", "That was too fast. Wait a moment."),
    ("limit_exceeded", "That message is too long."),
    ("not_sent", "That did not go through. Please try again."),
    ("try_again", "Try again"),
    ("flow_speaks", "Assistant: "),
    ("user_speaks", "You: "),
    ("conversation", "Conversation"),
    ("message", "Message"),
    ("send", "Send"),
    // These two are also sent as the answer to a read-back, so the language must read them as yes and no.
    ("yes", "Yes"),
    ("no", "No"),
    ("type_message", "Type a message"),
    ("type_secret", "Your answer will be hidden"),
    ("answers", "Your answers"),
    ("waiting", "Waiting"),
];
