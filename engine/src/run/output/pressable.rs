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
        let sent = elements.filter(|offer| offer.is_option == is_select).find_map(|offer| match &press.value {
            Some(value) if *value == offer.value || !(offer.is_fixed || offer.is_option) => Some(value),
            Some(_) if offer.value != offer.id => None,
            // A button with no value of its own has none to forge, so what comes with it is dropped.
            _ => (!is_select).then_some(&offer.value),
        });
        sent.cloned().ok_or_else(|| Refusal::new("unknown_action", "that element was not offered with that value"))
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
