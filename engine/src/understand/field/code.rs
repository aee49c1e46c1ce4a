//! Finds codes: the values of fields with a pattern or a regex rule.

use std::sync::OnceLock;

use regex::Regex;
use regex_syntax::hir::{Hir, HirKind};

use super::{ExtractionPattern, FieldSpec, FieldType};
use crate::language::{Spelled, TokenSpan, Utterance, only};

/// Anchored forms of a field's regexes. Few replies need one, so each is built on first use.
#[derive(Debug, Default)]
pub(crate) struct CodeMatcher {
    whole_pattern: OnceLock<Option<Regex>>,
    whole_group: OnceLock<Option<Regex>>,
    whole_rule: OnceLock<Option<Regex>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum CodeMatch {
    /// The pattern found it in the raw reply.
    ByPattern,
    AsSaid,
    /// It was written in small letters, where the rule has capitals.
    InOtherCase,
}

impl CodeMatcher {
    /// Reports each code with its words, and how it was found.
    pub(crate) fn find(
        &self,
        spec: &FieldSpec,
        reply: &Utterance,
        mut report: impl FnMut(TokenSpan, String, CodeMatch),
    ) {
        let mut is_found = false;
        if let Some(pattern) = &spec.pattern {
            search(pattern, reply, |span, text| {
                is_found = true;
                report(span, text.to_owned(), CodeMatch::ByPattern);
            });
        }
        let mut at = 0;
        while at < reply.len() && !is_found {
            let spellings = reply.language().spellings(reply, at, Spelled::Code);
            at = spellings.first().map_or(at + 1, |(span, _)| span.end);
            let first = |read: &dyn Fn(&str) -> Option<String>| {
                spellings.iter().find_map(|(span, text)| Some((span.clone(), read(text)?)))
            };
            if let Some((span, code)) = first(&|text| self.spaced(spec, text)) {
                report(span, code, CodeMatch::AsSaid);
            } else if let Some((span, code)) = first(&|text| self.in_capitals(spec, text)) {
                report(span, code, CodeMatch::InOtherCase);
            }
        }
    }

    /// The code, if the text is one as it stands, or with the space or dash that speech leaves out.
    fn spaced(&self, spec: &FieldSpec, text: &str) -> Option<String> {
        /// Each place for a space is tried, so longer text is taken only as it stands.
        const LONGEST_CODE: usize = 24;
        let may_part = spec.kind != FieldType::Password && text.len() <= LONGEST_CODE;
        let halves = (1..text.len()).take_while(|_| may_part).filter_map(|at| text.split_at_checked(at));
        let parted = halves.flat_map(|(head, tail)| [format!("{head} {tail}"), format!("{head}-{tail}")]);
        // If the space could go in two places, the text does not say which code it is.
        self.whole(spec, text).or_else(|| only(parted.filter_map(|text| self.whole(spec, &text))))
    }

    /// The code, if the text is one in capitals. The case of a password counts, as does that of a rule's fixed letters.
    fn in_capitals(&self, spec: &FieldSpec, text: &str) -> Option<String> {
        let may_differ = spec.kind != FieldType::Password && text.contains(char::is_lowercase);
        let code = may_differ.then(|| self.spaced(spec, &text.to_uppercase())).flatten()?;
        let regex = spec.pattern.as_ref().map(|pattern| &pattern.regex).or(spec.rule.as_ref())?;
        (!has_fixed_letters(&regex_syntax::parse(regex.as_str()).ok()?)).then_some(code)
    }

    /// The code, if all of the text matches the pattern, the pattern's group or the rule.
    pub(crate) fn whole(&self, spec: &FieldSpec, text: &str) -> Option<String> {
        if let Some(ExtractionPattern { regex, group }) = &spec.pattern {
            if matches_whole(regex, &self.whole_pattern, text) {
                let captured = (*group > 0).then(|| regex.captures(text)?.get(*group)).flatten();
                return Some(captured.map_or(text, |captured| captured.as_str()).to_owned());
            }
            let group_regex = || anchored(&group_of(&regex_syntax::parse(regex.as_str()).ok()?, *group)?.to_string());
            if *group > 0
                && self.whole_group.get_or_init(group_regex).as_ref().is_some_and(|regex| regex.is_match(text))
            {
                return Some(text.to_owned());
            }
        }
        spec.rule.as_ref().filter(|rule| matches_whole(rule, &self.whole_rule, text)).map(|_| text.to_owned())
    }
}

fn matches_whole(regex: &Regex, whole: &OnceLock<Option<Regex>>, text: &str) -> bool {
    // The first match of `\d{4}|\d{6}` in six digits is short, though a whole one exists.
    regex.find(text).is_some_and(|found| {
        let is_whole =
            || whole.get_or_init(|| anchored(regex.as_str())).as_ref().is_some_and(|whole| whole.is_match(text));
        found.start() == 0 && (found.end() == text.len() || is_whole())
    })
}

fn anchored(source: &str) -> Option<Regex> {
    Regex::new(&format!("^(?:{source})$")).ok()
}

/// Whether every match has certain letters, as those of `INV\d+` do.
fn has_fixed_letters(hir: &Hir) -> bool {
    match hir.kind() {
        HirKind::Literal(literal) => literal.0.iter().any(u8::is_ascii_alphabetic),
        HirKind::Alternation(choices) => choices.iter().all(has_fixed_letters),
        kind => kind.subs().iter().any(has_fixed_letters),
    }
}

fn group_of(hir: &Hir, group: usize) -> Option<&Hir> {
    match hir.kind() {
        HirKind::Capture(capture) if capture.index as usize == group => Some(&capture.sub),
        kind => kind.subs().iter().find_map(|sub| group_of(sub, group)),
    }
}

/// Reports the pattern's matches that cut no run of digits or of letters in two.
fn search<'t>(
    ExtractionPattern { regex, group }: &ExtractionPattern,
    reply: &Utterance<'t>,
    mut report: impl FnMut(TokenSpan, &'t str),
) {
    let text = reply.text();
    let cuts_a_run = |at: usize| {
        let sides =
            text.split_at_checked(at).and_then(|(before, after)| before.chars().next_back().zip(after.chars().next()));
        sides.is_some_and(|(a, b)| (a.is_numeric() && b.is_numeric()) || (a.is_alphabetic() && b.is_alphabetic()))
    };
    let mut consider = |whole: regex::Match, value: regex::Match<'t>| {
        let span = reply.span_of(whole.range());
        if !value.is_empty() && !span.is_empty() && !cuts_a_run(whole.start()) && !cuts_a_run(whole.end()) {
            report(span, value.as_str());
        }
    };
    if *group == 0 {
        regex.find_iter(text).for_each(|found| consider(found, found));
    } else {
        let pairs = regex.captures_iter(text).filter_map(|captures| captures.get(0).zip(captures.get(*group)));
        pairs.for_each(|(whole, value)| consider(whole, value));
    }
}
