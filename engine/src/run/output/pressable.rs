//! Which presses a conversation accepts: those of what it has offered, with the values that it offered.

use indexmap::{IndexMap, IndexSet};
use serde_json::Value as Json;

use super::{Offer, Sent};
use crate::input::{Press, Refusal};
use crate::turn::Rich;

/// How many elements of earlier messages stay pressable.
const MAX_EARLIER: usize = 256;
/// The client draws the buttons of these, so a handler's id anywhere in one may be a button's.
const OPAQUE_FORMATS: [&str; 7] = ["adaptive_card", "slack", "ag_ui", "whatsapp", "html", "form", "feedback"];

impl Sent {
    /// The elements of the latest messages, and then those of earlier ones that a handler would still take.
    pub(crate) fn pressable(&self) -> impl Iterator<Item = &Offer> + Clone {
        self.offers.iter().chain(&self.earlier)
    }

    /// The value that `press` sends.
    pub(crate) fn value_of(&self, press: &Press) -> Result<String, Refusal> {
        let elements = self.pressable().filter(|offer| offer.id == press.id);
        if elements.clone().next().is_none() {
            return Err(Refusal::new("unknown_action", "no button with that id has been offered"));
        }
        let is_select = elements.clone().any(|offer| offer.is_option);
        let mut elements = elements.filter(|offer| offer.is_option == is_select);
        let takes = |offer: &Offer, value: &String| *value == offer.value || !(offer.is_fixed || offer.is_option);
        let sent = match &press.value {
            Some(value) if elements.clone().any(|offer| takes(offer, value)) => Some(value),
            _ if is_select => None,
            // A button with no value of its own has none to forge, so what comes with it is dropped.
            Some(_) => elements.find(|offer| offer.value == offer.id).map(|offer| &offer.value),
            None => Some(self.only_value_of(&press.id)?),
        };
        sent.cloned().ok_or_else(|| Refusal::new("unknown_action", "that element was not offered with that value"))
    }

    /// What an id alone sends. Cards made from one template share an id, and then only a value says which was pressed.
    fn only_value_of<'s>(&'s self, id: &'s String) -> Result<&'s String, Refusal> {
        let values_in = |offers: &'s [Offer]| -> IndexSet<&String> {
            offers.iter().filter(|offer| offer.id == *id).map(|offer| &offer.value).collect()
        };
        let values =
            Some(values_in(&self.offers)).filter(|it| !it.is_empty()).unwrap_or_else(|| values_in(&self.earlier));
        let is_plain = self.pressable().any(|offer| offer.id == *id && offer.value == *id);
        let only = values.first().copied().filter(|_| values.len() == 1).or(is_plain.then_some(id));
        only.ok_or_else(|| Refusal::new("unknown_action", "several buttons have that id: send the `value` of one"))
    }

    /// Ends a turn that showed `rich`. `handled` are the ids that a handler takes where the conversation now stands.
    pub(crate) fn keep_pressable(&mut self, handled: &IndexSet<&str>, rich: &[Rich]) {
        if handled.is_empty() {
            return self.earlier.clear();
        }
        let formats = rich.iter().flat_map(|rich| &rich.formats);
        let opaque = formats.filter(|(name, _)| OPAQUE_FORMATS.contains(&name.as_str()));
        let mut named = IndexSet::new();
        opaque.for_each(|(name, format)| add_ids(format, name == "html", handled, &mut named));
        named.retain(|id| self.offers.iter().all(|offer| offer.id != *id));
        let drawn = named.into_iter().map(|id| Offer { id: id.to_owned(), value: id.to_owned(), ..Offer::default() });
        let all = std::mem::take(&mut self.earlier).into_iter().chain(self.offers.iter().cloned()).chain(drawn);
        let mut kept = IndexMap::new();
        for offer in all.rev().filter(|offer| handled.contains(offer.id.as_str())) {
            kept.entry((offer.id.clone(), offer.value.clone())).or_insert(Offer { label: String::new(), ..offer });
        }
        self.earlier = kept.into_values().take(MAX_EARLIER).rev().collect();
    }
}

fn add_ids<'h>(format: &Json, is_markup: bool, handled: &IndexSet<&'h str>, named: &mut IndexSet<&'h str>) {
    match format {
        Json::String(markup) if is_markup => named.extend(markup.split(['"', '\'']).filter_map(|it| handled.get(it))),
        Json::String(text) => named.extend(handled.get(text.as_str())),
        Json::Array(items) => items.iter().for_each(|item| add_ids(item, is_markup, handled, named)),
        Json::Object(entries) => entries.values().for_each(|item| add_ids(item, is_markup, handled, named)),
        _ => {}
    }
}
