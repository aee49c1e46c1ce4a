//! What a message reads.

use super::Read;
use super::survey::Survey;
use crate::expr::{Expr, Kind, Tag, Template};
use crate::inspect::Term;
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
            Content::Value(expr) => self.read(Read::Needed(Term::of(expr))),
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
                    let is_reported = matches!(expr.kind, Kind::Path(_)) || self.wording;
                    self.read(if is_reported { Read::Needed(Term::of(expr)) } else { Read::Shown(Term::of(expr)) });
                }
                Tag::If { subject, shown, hidden } if !self.wording && is_harmless(subject, shown, hidden) => {
                    self.read(Read::Shown(Term::of(subject)));
                }
                Tag::If { subject, shown, hidden } => {
                    self.read(Read::Condition(Term::of(subject)));
                    self.tags(shown);
                    self.tags(hidden);
                }
                Tag::Each { subject, body, otherwise } => {
                    if !otherwise.is_empty() {
                        self.read(Read::Condition(Term::of(subject)));
                    }
                    self.each(subject, |survey| survey.tags(body));
                    self.tags(otherwise);
                }
            }
        }
    }

    fn each(&mut self, list: &'a Expr, body: impl FnOnce(&mut Self)) {
        let before = self.outline.sites.get(self.site).map_or(0, |site| site.reads.len());
        body(self);
        let within = self.outline.sites.get_mut(self.site).map(|site| site.reads.split_off(before));
        self.read(Read::Items(Term::of(list), within));
    }
}

/// Whether the block can print nothing unset, as in `{{#if note}}{{note}}{{/if}}`.
fn is_harmless(subject: &Expr, shown: &[Tag], hidden: &[Tag]) -> bool {
    let is_subject =
        |tag: &Tag| matches!(tag, Tag::Placeholder(it) if it.as_path().is_some() && it.as_path() == subject.as_path());
    hidden.is_empty() && shown.iter().all(is_subject)
}
