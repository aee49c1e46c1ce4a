//! What a message reads.

use super::Watch;
use super::demand::Want;
use super::survey::Survey;
use super::tracer::every_item;
use crate::expr::{Expr, Kind, Tag, Template};
use crate::program::{Content, Message, RichContent, Voice};

impl<'a> Survey<'a> {
    pub(super) fn messages(&mut self, messages: impl IntoIterator<Item = &'a Message>) {
        for message in messages {
            self.template(&message.text);
            self.voice(&message.voice);
            message.rich.iter().for_each(|rich| self.rich(rich));
        }
    }

    pub(super) fn voice(&mut self, voice: &'a Voice) {
        for delivery in voice.delivery.iter() {
            delivery.plain_text.iter().chain(&delivery.ssml).for_each(|template| self.template(template));
        }
        for hearing in voice.hearing.iter() {
            self.messages(hearing.no_input.messages.iter().chain(&hearing.no_input.exhausted_message));
        }
    }

    pub(super) fn rich(&mut self, rich: &'a RichContent) {
        for format in &rich.formats {
            self.conditions(&format.conditions);
            self.content(&format.content);
        }
        rich.elements.iter().for_each(|elements| self.content(elements));
    }

    fn content(&mut self, content: &'a Content) {
        match content {
            Content::Fixed(_) => {}
            Content::Text(template) | Content::Html(template) => self.template(template),
            Content::Value(expr) => self.tracer.ask(expr, Want::Presence, Vec::new()),
            Content::List(items) => items.iter().for_each(|item| self.content(item)),
            Content::Object(entries) => entries.iter().for_each(|(_, content)| self.content(content)),
            Content::Each { from, template } => self.each(from, |it| template.iter().for_each(|item| it.content(item))),
        }
    }

    pub(super) fn template(&mut self, template: &'a Template) {
        self.tags(&template.tags());
    }

    fn tags(&mut self, tags: &[Tag<'a>]) {
        for tag in tags {
            match tag {
                Tag::Placeholder(expr) => {
                    let is_reported = matches!(expr.kind, Kind::Path(_)) || self.watch == Watch::Wording;
                    self.tracer.ask(expr, if is_reported { Want::Presence } else { Want::Mention }, Vec::new());
                }
                Tag::If { subject, shown, hidden }
                    if self.watch == Watch::Faults && is_harmless(subject, shown, hidden) =>
                {
                    self.tracer.ask(subject, Want::Mention, Vec::new());
                }
                Tag::If { subject, shown, hidden } => {
                    self.tracer.condition(subject);
                    self.tags(shown);
                    self.tags(hidden);
                }
                Tag::Each { subject, body, otherwise } => {
                    if !otherwise.is_empty() {
                        self.tracer.condition(subject);
                    }
                    self.each(subject, |survey| survey.tags(body));
                    self.tags(otherwise);
                }
            }
        }
    }

    fn each(&mut self, list: &'a Expr, body: impl FnOnce(&mut Self)) {
        self.tracer.trace(list, &every_item(&[]), &self.tracer.demand(Want::Presence, Vec::new(), list.span()));
        self.tracer.lists.push(list);
        body(self);
        self.tracer.lists.pop();
    }
}

/// Whether the block can print nothing unset, as in `{{#if note}}{{note}}{{/if}}`.
fn is_harmless(subject: &Expr, shown: &[Tag], hidden: &[Tag]) -> bool {
    let is_subject =
        |tag: &Tag| matches!(tag, Tag::Placeholder(it) if it.as_path().is_some() && it.as_path() == subject.as_path());
    hidden.is_empty() && shown.iter().all(is_subject)
}
