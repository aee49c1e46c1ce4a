//! Picks from a menu, whose options come from data: by label, by position, or by any part that tells one from the rest.
//!
//! `labels` knows what each item is like, and `mentions` which items each word of the reply fits. Here neighbouring
//! mentions become phrases, and the phrases that are not ruled out narrow the menu. Any word that is not accounted for
//! makes the pick doubtful.

mod labels;
mod mentions;

use chrono::Timelike;
use labels::{Items, Labels};
use mentions::{FittingWords, MenuMention, Scanner, ranked};

use super::{ReplyContext, without_repeats};
use crate::language::{
    Beyond, Candidate, ChoiceWord, Claim, Class, Doubt, Evidence, Fit, Link, Meaning, Rank, TokenSpan, Unnamed,
    WordKind, only,
};
use crate::understand::field::{Menu, PreparedField};
use crate::understand::finding::{Finding, Verdict};
use crate::value::Value;

/// Each word is compared with each label, so a longer reply picks nothing.
const MOST_TOKENS: usize = 120;
/// Nobody can choose among more than these when they are read aloud.
const MOST_ASKED_BETWEEN: usize = 5;

/// Gives the asked field, if it is a menu, what the reply picks. It takes back what other fields got from those words.
pub(super) fn apply_menu(context: &ReplyContext, findings: &mut Vec<Finding>) {
    // "Something else" is about the question that was asked, so another menu takes only a sure item.
    findings.retain(|finding| match context.fields.get(finding.field).and_then(|field| field.spec.menu.as_ref()) {
        Some(menu) => {
            let is_item = matches!(&finding.verdict, Verdict::Valid { value, .. } if menu.values.contains(value));
            is_item && !context.is_asked(finding.field)
        }
        None => true,
    });
    if let Some(picked) = pick(context, findings, None) {
        let is_apart = |other: &Finding| other.words.end <= picked.words.start || picked.words.end <= other.words.start;
        findings.retain(|other| other.evidence != Evidence::Evident || is_apart(other));
        findings.push(picked);
    }
}

/// What the reply picks for the asked field. `narrowed` holds the values that a follow-up has asked between.
pub(crate) fn pick(context: &ReplyContext, others: &[Finding], narrowed: Option<&[Value]>) -> Option<Finding> {
    let (reply, (index, field)) = (context.reply, context.asked()?);
    let menu = field.spec.menu.as_ref().filter(|menu| !menu.values.is_empty() && reply.len() <= MOST_TOKENS)?;
    let labels = &Labels::of(field, menu.values.len(), field.calendar(context.caller));
    let offered = &menu.positions(narrowed).collect();
    let mentions = Scanner { reply, field, menu, labels, offered }.mentions(context.caller.now.0.hour(), |at| {
        others
            .iter()
            .any(|other| other.evidence != Evidence::Evident && other.words.contains(&reply.bytes(at..at).start))
    });
    let mut picker = Picker {
        context,
        field,
        menu,
        labels,
        offered,
        phrases: Vec::new(),
        unknown: Vec::new(),
        enquiries: Vec::new(),
    };
    picker.join(mentions);
    picker.judge(index);
    let is_anothers = |at: &usize| others.iter().any(|other| other.words.contains(&reply.bytes(*at..*at).start));
    picker.unknown.retain(|at| !is_anothers(at));
    let words = picker.phrases.first().zip(picker.phrases.last());
    let words = words.map_or(reply.all(), |(first, last)| first.span.start..last.span.end);
    let verdict =
        if picker.phrases.is_empty() { picker.yes_or_no().filter(|_| others.is_empty())? } else { picker.verdict() };
    Some(Finding { field: index, words: reply.bytes(words), evidence: Evidence::Asked, verdict })
}

/// Some neighbouring words about one choice: "the later one on Wednesday".
#[derive(Default)]
struct ChoicePhrase {
    span: TokenSpan,
    parts: Vec<FittingWords>,
    ranks: Vec<Rank>,
    /// A request, "both" or "whichever", which stands alone.
    word: Option<ChoiceWord>,
    is_negated: bool,
    is_doubtful: bool,
}

impl ChoicePhrase {
    fn fits(&self) -> Option<Items> {
        self.parts.iter().map(|part| part.fits.clone()).reduce(|all, next| &all & &next)
    }

    fn size(&self) -> usize {
        self.parts.len() + self.ranks.len()
    }
}

struct Picker<'a> {
    context: &'a ReplyContext<'a>,
    field: &'a PreparedField,
    menu: &'a Menu,
    labels: &'a Labels,
    offered: &'a Items,
    phrases: Vec<ChoicePhrase>,
    /// Where each word starts that is not accounted for.
    unknown: Vec<usize>,
    enquiries: Vec<TokenSpan>,
}

impl Picker<'_> {
    fn join(&mut self, mentions: Vec<(TokenSpan, MenuMention)>) {
        let (reply, mut is_open, mut title) = (self.context.reply, false, None);
        for (span, mention) in mentions {
            let mut phrase =
                ChoicePhrase { span: title.take().unwrap_or(span.start)..span.end, ..ChoicePhrase::default() };
            match mention {
                // The "doctor" of "doctor Lind" belongs to the phrase, or it would count as an unknown word beside it.
                MenuMention::Word(ChoiceWord::Joiner) => {
                    let is_content = reply.language().word_kind(reply.word(span.start)) == WordKind::Content;
                    title = (is_content && reply.is_letters(span.start) && !reply.class(span.start).is_number())
                        .then_some(span.start);
                    continue;
                }
                MenuMention::Word(ChoiceWord::Harmless | ChoiceWord::And) | MenuMention::Unknown => {
                    self.unknown.extend(matches!(mention, MenuMention::Unknown).then_some(span.start));
                    is_open = false;
                    continue;
                }
                MenuMention::Word(ChoiceWord::Enquiry) => {
                    self.enquiries.push(span);
                    is_open = false;
                    continue;
                }
                MenuMention::Part(part) => phrase.parts.push(part),
                MenuMention::Word(ChoiceWord::Rank(rank)) => phrase.ranks.push(rank),
                MenuMention::Word(word) => phrase.word = Some(word),
            }
            let was_open = std::mem::replace(&mut is_open, phrase.word.is_none());
            // A recogniser writes no comma between the items of a list.
            let is_next_item = |last: &ChoicePhrase| {
                !self.field.is_single()
                    && last.fits().zip(phrase.fits()).is_some_and(|(a, b)| !b.is_empty() && a.is_disjoint(&b))
            };
            match self.phrases.last_mut().filter(|last| was_open && is_open && !is_next_item(last)) {
                Some(last) => {
                    last.span.end = phrase.span.end;
                    last.parts.append(&mut phrase.parts);
                    last.ranks.append(&mut phrase.ranks);
                }
                None => self.phrases.push(phrase),
            }
        }
    }

    /// Has the language judge each phrase as it would a fixed option.
    fn judge(&mut self, field: usize) {
        let (context, claim) = (self.context, Claim::Taken(field, Evidence::Asked));
        let option = |phrase: &ChoicePhrase| Candidate {
            claim,
            ..Candidate::new(phrase.span.clone(), Meaning::Choice { field, index: 0 })
        };
        let mut candidates: Vec<_> = self.phrases.iter().map(option).collect();
        context.language().find_cues(context.reply, &mut candidates, false);
        // "Don't you have anything later?" rules nothing out.
        let only_asks =
            self.enquiries.iter().flat_map(TokenSpan::clone).any(|at| context.reply.class(at) == Class::Negation);
        for (phrase, candidate) in self.phrases.iter_mut().zip(&candidates) {
            phrase.is_negated = candidate.is_negated && !only_asks;
            phrase.is_doubtful = context.fit(candidate, &candidates) != Fit::Whole;
        }
        if self.phrases.iter().any(|phrase| phrase.is_negated) {
            self.unknown.retain(|&at| context.reply.class(at) != Class::Negation);
        }
    }

    /// A reply that names nothing may still take a lone offer, or turn them all down.
    fn yes_or_no(&self) -> Option<Verdict> {
        if !self.field.is_single()
            && matches!(self.context.language().unnamed(self.context.reply), Some(Unnamed::Nothing))
        {
            return Some(self.picked(Vec::new(), false));
        }
        let answer = self.context.language().yes_or_no(self.context.reply)?;
        match only(self.offered) {
            _ if !answer.yes && !self.field.is_single() => {
                self.unknown.is_empty().then(|| self.picked(Vec::new(), false))
            }
            _ if !answer.yes => self.request(Beyond::Other),
            Some(_) => Some(self.picked(self.offered.iter().copied().collect(), !self.unknown.is_empty())),
            None => None,
        }
    }

    fn request(&self, wanted: Beyond) -> Option<Verdict> {
        // The "else" of "speak to someone else" is not about the list.
        if wanted == Beyond::Other && self.unknown.iter().any(|&at| self.context.reply.class(at) != Class::Negation) {
            return None;
        }
        let taken = [wanted, Beyond::Other].into_iter().find(|request| self.menu.requests.contains(request))?;
        Some(self.stored([taken.name().into()].into_iter()))
    }

    fn not_on_offer(&self, wanted: Option<Beyond>) -> Verdict {
        wanted.and_then(|wanted| self.request(wanted)).unwrap_or_else(|| self.field.rejects("it is not on offer"))
    }

    fn verdict(&self) -> Verdict {
        let is_list = !self.field.is_single();
        let (refused, wanted): (Vec<_>, Vec<_>) = self.phrases.iter().partition(|phrase| phrase.is_negated);
        let (words, named): (Vec<_>, Vec<_>) = wanted.into_iter().partition(|phrase| phrase.word.is_some());
        let is_taken_back = |word: &ChoicePhrase| {
            let next = named.iter().find(|phrase| phrase.span.start >= word.span.end);
            next.is_some_and(|it| self.context.language().relation(self.context.reply, &word.span, &it.span).is_repair)
        };
        let requests = words.iter().filter(|word| !is_taken_back(word)).filter_map(|phrase| match phrase.word? {
            ChoiceWord::Request(request) | ChoiceWord::Bound(request) => Some(request),
            ChoiceWord::Nothing if !is_list || !named.is_empty() => Some(Beyond::Other),
            _ => None,
        });
        // "Anything later on Tuesday?" picks nothing, though it names an offer. Of two requests, the last stands.
        if let Some(request) = requests.rev().min_by_key(|&request| request == Beyond::Other) {
            return self.not_on_offer(Some(request));
        }
        let refused = refused.iter().filter(|phrase| phrase.word.is_none());
        let refused: Items = refused.flat_map(|phrase| self.select(phrase, self.offered).0).collect();
        let left = self.offered - &refused;
        match (named.is_empty(), words.first().and_then(|phrase| phrase.word)) {
            (false, _) if is_list => self.list(&self.after_repairs(&named).0, &refused),
            (false, _) => self.single(&named, &refused),
            _ if left.is_empty() => self.not_on_offer(Some(Beyond::Other)),
            (true, Some(ChoiceWord::Nothing)) => self.picked(Vec::new(), !self.unknown.is_empty()),
            (true, Some(ChoiceWord::Every(count))) if is_list && count.is_none_or(|count| count == left.len()) => {
                self.picked(Vec::from_iter(left), !self.unknown.is_empty())
            }
            (true, Some(_)) if !is_list => self.picked(left.into_iter().take(1).collect(), true),
            (true, _) if refused.is_empty() || is_list => self.field.rejects("it was ruled out"),
            (true, _) => self.one_of(&left, true),
        }
    }

    /// The items that a phrase stands for, and whether that is in doubt. Those in `likely` are preferred.
    fn select(&self, phrase: &ChoicePhrase, likely: &Items) -> (Items, bool) {
        let fits = phrase.fits().unwrap_or_else(|| likely.clone());
        let mut items = Some(&fits & likely).filter(|both| !both.is_empty()).unwrap_or(fits);
        let mut is_doubtful =
            phrase.is_doubtful || phrase.ranks.len() > 1 || phrase.parts.iter().any(|it| it.is_doubtful);
        for &rank in &phrase.ranks {
            let (mut found, is_sure) = ranked(self.labels, &items, rank);
            // "The second one on Wednesday" may be the second of all, or Wednesday's second.
            if !matches!(rank, Rank::InTime { .. }) {
                let of_all = ranked(self.labels, self.offered, rank).0;
                found = if phrase.parts.is_empty() { of_all } else { &found | &(&of_all & &items) };
            }
            (items, is_doubtful) = (found, is_doubtful || !is_sure);
        }
        (items, is_doubtful)
    }

    /// The phrases that were not taken back, and whether what replaces one says less than it did.
    fn after_repairs<'p>(&self, named: &[&'p ChoicePhrase]) -> (Vec<&'p ChoicePhrase>, bool) {
        let (mut kept, mut says_less) = (Vec::<&ChoicePhrase>::new(), false);
        for &phrase in named {
            let is_replaced = |last: &mut &ChoicePhrase| {
                let relation = self.context.language().relation(self.context.reply, &last.span, &phrase.span);
                relation.is_repair && (self.field.is_single() || !relation.adds)
            };
            says_less |= kept.pop_if(is_replaced).is_some_and(|last| last.size() > phrase.size());
            kept.push(phrase);
        }
        (kept, says_less)
    }

    fn single(&self, named: &[&ChoicePhrase], refused: &Items) -> Verdict {
        let (named, says_less) = self.after_repairs(named);
        let (mut items, mut is_doubtful) = (self.offered - refused, says_less || !self.unknown.is_empty());
        let are_rivals = |first: &ChoicePhrase, second: &ChoicePhrase| {
            let link = self.context.language().relation(self.context.reply, &first.span, &second.span).link;
            matches!(link, Some(Link::Choice | Link::Stretch))
        };
        let mut last: Option<&ChoicePhrase> = None;
        for (nth, &phrase) in named.iter().enumerate() {
            let is_rival = last.is_some_and(|last| are_rivals(last, phrase));
            let (own, is_unsure) = self.select(phrase, if is_rival { self.offered } else { &items });
            // Of "Friday or Tuesday", only one may be on offer.
            if own.is_empty() && named.get(nth + 1).is_some_and(|next| are_rivals(phrase, next)) {
                is_doubtful = true;
                continue;
            }
            if own.is_empty() && !is_rival {
                let missing = phrase.parts.iter().filter(|part| part.fits.is_empty()).find_map(|part| part.otherwise);
                let is_dated = phrase.parts.iter().any(|part| part.otherwise.is_some());
                return self
                    .not_on_offer(missing.or(is_dated.then_some(Beyond::Other)).filter(|_| self.unknown.is_empty()));
            }
            is_doubtful |= is_unsure || is_rival;
            items = if last.is_some() && (is_rival || own.is_disjoint(&items)) { &items | &own } else { own };
            last = Some(phrase);
        }
        self.one_of(&(&items - refused), is_doubtful)
    }

    fn list(&self, named: &[&ChoicePhrase], refused: &Items) -> Verdict {
        // The "first" of "first, lisinopril" may only say what comes first.
        let positions = named.iter().filter(|phrase| phrase.parts.is_empty()).count();
        let is_mixed = (1..named.len()).contains(&positions);
        let (mut items, mut is_doubtful) = (Vec::new(), is_mixed || !self.unknown.is_empty());
        for phrase in named {
            let (own, is_unsure) = self.select(phrase, self.offered);
            let (own, takes_several) = (&own - refused, matches!(*phrase.ranks, [Rank::Several { .. }]));
            if own.is_empty() || (own.len() > 1 && !takes_several) {
                return self.field.rejects("a part fits no item, or several");
            }
            items.extend(own);
            is_doubtful |= is_unsure;
        }
        self.picked(items, is_doubtful)
    }

    fn one_of(&self, items: &Items, is_doubtful: bool) -> Verdict {
        match items.len() {
            0 => self.field.rejects("it was ruled out"),
            1 => self.picked(items.iter().copied().collect(), is_doubtful),
            2..=MOST_ASKED_BETWEEN => Verdict::Either(self.values(items.iter().copied()).collect()),
            _ => self.field.rejects("it fits too many options"),
        }
    }

    fn values(&self, items: impl IntoIterator<Item = usize>) -> impl Iterator<Item = Value> {
        items.into_iter().filter_map(|index| self.menu.values.get(index).cloned())
    }

    fn picked(&self, items: Vec<usize>, is_doubtful: bool) -> Verdict {
        self.stored(self.values(items)).given(if is_doubtful || !self.enquiries.is_empty() {
            Fit::Doubtful(Doubt::UnknownWord)
        } else {
            Fit::Whole
        })
    }

    fn stored(&self, mut values: impl Iterator<Item = Value>) -> Verdict {
        self.field.validate(if self.field.is_single() {
            values.next().unwrap_or_default()
        } else {
            without_repeats(values)
        })
    }
}
