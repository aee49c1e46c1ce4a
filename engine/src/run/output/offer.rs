//! What a message lets the user press, and which of those a reply means.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::value::composed;

/// An element, a quick reply or an option of a select, as it was rendered.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Offer {
    /// For an option, its select's. The select itself is offered first.
    pub(crate) id: String,
    pub(crate) label: String,
    /// Its `value`, else its own id.
    pub(crate) value: String,
    pub(crate) is_button: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_option: bool,
    /// A press can send only `value`, and nothing that the user typed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_fixed: bool,
}

impl Offer {
    /// A plain text in a list of choices is its own id and label.
    fn of_choice(choice: &Json) -> Option<Offer> {
        let id = text_of(choice.get("id").or(choice.get("value")).unwrap_or(choice))?;
        let text_or_id = |key| choice.get(key).and_then(text_of).unwrap_or_else(|| id.clone());
        Some(Offer { label: text_or_id("label"), value: text_or_id("value"), id, is_fixed: true, ..Offer::default() })
    }

    /// Whether saying its words chooses it.
    fn is_named(&self) -> bool {
        self.is_button || self.is_option
    }
}

pub(super) fn add_elements(elements: &[Json], default_type: &str, offers: &mut Vec<Offer>) {
    let type_of = |element: &Json| element.get("type").and_then(Json::as_str).unwrap_or(default_type).to_owned();
    let has_fields = elements.iter().any(|element| type_of(element) != "button");
    for (number, element) in (1..).zip(elements) {
        let Some(offer) = Offer::of_choice(element) else { continue };
        let options = list_at(element, "options").iter().filter_map(Offer::of_choice);
        let options: Vec<Offer> =
            options.map(|option| Offer { id: offer.id.clone(), is_option: true, ..option }).collect();
        let is_button = type_of(element) == "button";
        // A submit button, or a last one, with no value of its own may send what was entered in the fields.
        let may_submit = number == elements.len() || element.get("submit").is_some();
        let submits = has_fields && may_submit && element.get("value").is_none();
        let is_fixed = if is_button { !submits } else { type_of(element) == "select" };
        offers.push(Offer { is_button, is_fixed, ..offer });
        offers.extend(options);
    }
}

pub(super) fn add_format(name: &str, format: &Json, offers: &mut Vec<Offer>) {
    let items_or = |key| format.as_array().map_or(list_at(format, key), Vec::as_slice);
    match name {
        "quick_replies" => offers.extend(items_or("items").iter().filter_map(Offer::of_choice)),
        "form" => add_elements(items_or("fields"), "input", offers),
        "carousel" | "list" => {
            let cards = items_or(if name == "list" { "items" } else { "cards" });
            for card in cards {
                match list_at(card, "buttons") {
                    [] if card.is_object() => offers.extend(Offer::of_choice(card)),
                    buttons => add_elements(buttons, "button", offers),
                }
            }
        }
        _ => {}
    }
}

/// The button or option with this label, else this value, else this id. None if two different ones share it.
pub(crate) fn pressed_by_text<'a>(offers: &'a [Offer], text: &str) -> Option<&'a Offer> {
    let said = Some(comparable(text)).filter(|said| !said.is_empty())?;
    let names: [fn(&Offer) -> Option<&str>; 3] =
        [|offer| Some(&offer.label), |offer| Some(&offer.value), |offer| offer.is_button.then_some(&offer.id)];
    for name_of in names {
        let is_said = |offer: &&Offer| offer.is_named() && name_of(offer).is_some_and(|name| comparable(name) == said);
        let mut named = offers.iter().filter(is_said);
        if let Some(first) = named.next() {
            return named.all(|other| (&other.id, &other.value) == (&first.id, &first.value)).then_some(first);
        }
    }
    None
}

/// The button at this position, from 1.
pub(crate) fn pressed_by_keys<'a>(offers: &'a [Offer], keys: &str) -> Option<&'a Offer> {
    let position = keys.parse::<usize>().ok()?.checked_sub(1)?;
    offers.iter().filter(|offer| offer.is_button).nth(position)
}

/// Without case or closing punctuation.
fn comparable(text: &str) -> String {
    let is_closing = |mark: char| mark.is_whitespace() || ".!?,;:…。！？".contains(mark);
    composed(text).trim_start().trim_end_matches(is_closing).to_lowercase()
}

fn list_at<'j>(object: &'j Json, key: &str) -> &'j [Json] {
    object.get(key).and_then(Json::as_array).map_or(&[], Vec::as_slice)
}

fn text_of(value: &Json) -> Option<String> {
    match value {
        Json::String(text) => Some(text.clone()),
        Json::Number(_) | Json::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}
