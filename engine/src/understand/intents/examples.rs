//! Scores a request against each intent's examples, minding what it refuses and what it undoes.

use std::collections::BTreeSet;

use super::IntentSpec;
use crate::classifier::{Classifier, Example, ExampleWord};
use crate::language::{
    AnswerTo, Class as WordClass, Extent, Language, RepairKind, TokenSpan, Utterance, WordKind, back,
};

/// The lowest score that routes a request. It is lower with under `FULL_SIZE` examples, since an off-topic text is then
/// less likely to resemble one by chance.
const FLOOR: f32 = 0.277;
const FULL_SIZE: usize = 150;
/// With fewer intents, an opening such as "I need a" may appear in only one, and would be taken as a sign of it.
const MANY_INTENTS: usize = 10;

/// Something that changes a request's whole sense, so that it fits only an intent with an example that does the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Act {
    /// "Cancel my visit" has every word of a booking but one.
    Undoing,
    /// "Can you say that again?" opens like many a request.
    ToTheLine(RepairKind),
    /// A yes and nothing more. "Sure, no problem" has the one word of a no.
    Agreeing,
}

#[derive(Debug)]
pub(super) struct Scorer {
    pub(super) classifier: Classifier,
    /// Below this score a request is not about the intent.
    pub(super) floor: f32,
    classes: Vec<ExampleClass>,
}

/// An intent that has examples, and what they do.
#[derive(Debug)]
struct ExampleClass {
    intent: usize,
    acts: BTreeSet<Act>,
    refuses: bool,
}

impl Scorer {
    pub(super) fn train(intents: &[IntentSpec], language: &'static dyn Language) -> Self {
        let (mut classes, mut texts) = (Vec::new(), Vec::new());
        for (number, intent) in intents.iter().enumerate().filter(|(_, intent)| !intent.examples.is_empty()) {
            let mut class = ExampleClass { intent: number, acts: BTreeSet::new(), refuses: false };
            for text in intent.examples.iter().map(String::as_str).chain(intent.title()) {
                let text = Utterance::in_language(text, language);
                let refusals = language.refusals(&text);
                class.acts.extend(acts_of(&text, &refusals));
                class.refuses |= !refusals.is_empty();
                texts.push((classes.len(), text, refusals));
            }
            classes.push(class);
        }
        let examples =
            texts.iter().map(|(class, text, refusals)| Example { class: *class, words: words(text, refusals) });
        let fullness = (texts.len() as f32 / FULL_SIZE as f32).min(1.0);
        let floor = FLOOR * fullness.sqrt().sqrt().sqrt().sqrt();
        let openings = language.request_openings().iter().filter(|_| classes.len() < MANY_INTENTS);
        let openings: Vec<_> = openings.map(|text| Utterance::in_language(text, language)).collect();
        let examples =
            examples.chain(openings.iter().map(|text| Example { class: classes.len(), words: words(text, &[]) }));
        Self { classifier: Classifier::train(&examples.collect::<Vec<_>>(), classes.len(), language), floor, classes }
    }

    pub(super) fn intent_of(&self, class: usize) -> Option<usize> {
        self.classes.get(class).map(|class| class.intent)
    }

    /// The number and score of each intent that has examples, best first.
    pub(super) fn ranking(&self, request: &Utterance, refusals: &[TokenSpan]) -> Vec<(usize, f32)> {
        let words = words(request, refusals);
        let mut scores = self.classifier.scores(&words);
        if let Some(refusal) = refusals.first() {
            let is_negation = |word: &ExampleWord| request.language().classify(word.text) == WordClass::Negation;
            let rest: Vec<_> = words.iter().copied().filter(|word| !word.is_refused && !is_negation(word)).collect();
            let has_rest = wanted_words(request, refusals).next().is_some();
            for (class, (score, of_rest)) in scores.iter_mut().zip(self.classifier.scores(&rest)).enumerate() {
                let of_whole = if self.is_asked_by_refusing(class, request, refusal) { *score } else { 0.0 };
                *score = of_whole.max(if has_rest { of_rest } else { 0.0 });
            }
        }
        let acts: BTreeSet<_> = acts_of(request, refusals).collect();
        let fitting = |(class, score): (&ExampleClass, f32)| {
            (class.intent, if acts.is_subset(&class.acts) { score } else { 0.0 })
        };
        let mut ranking: Vec<_> = self.classes.iter().zip(scores).map(fitting).collect();
        ranking.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        ranking
    }

    /// Whether the class is about not wanting this thing, as "I don't need my visit" is a way to cancel.
    fn is_asked_by_refusing(&self, class: usize, request: &Utterance, refusal: &TokenSpan) -> bool {
        let language = request.language();
        let content: Vec<_> = refusal.clone().skip(1).filter(|&at| is_content(request, at)).take(2).collect();
        let knows = |class, at: usize, is_refused| {
            self.classifier.knows(class, ExampleWord { text: request.word(at), is_refused })
        };
        // The first word is the wish, and the next what it is for.
        content.get(1).is_some_and(|&thing| {
            // A word that only this class has names the intent itself, which is then what is refused.
            let is_topic = (0..self.classes.len()).any(|other| other != class && knows(other, thing, false));
            let fits = knows(class, thing, true) || (knows(class, thing, false) && is_topic);
            fits && !language.undoes(request, thing) && self.classes.get(class).is_some_and(|it| it.refuses)
        })
    }
}

/// A refusal's first word and its function words are not marked, so "instead of" can still tell intents apart.
fn words<'a>(text: &'a Utterance, refusals: &[TokenSpan]) -> Vec<ExampleWord<'a>> {
    let is_refused = |at| is_within(at, refusals) && is_within(back(at, 1), refusals) && is_content(text, at);
    let tokens = text.all().filter(|&at| text.is_word(at));
    tokens.map(|at| ExampleWord { text: text.word(at), is_refused: is_refused(at) }).collect()
}

fn is_content(text: &Utterance, at: usize) -> bool {
    text.is_word(at) && text.language().word_kind(text.word(at)) == WordKind::Content
}

/// The positions of the content words that are not refused.
pub(super) fn wanted_words<'a>(text: &'a Utterance, refusals: &'a [TokenSpan]) -> impl Iterator<Item = usize> + 'a {
    text.all().filter(|&at| is_content(text, at) && !is_within(at, refusals))
}

fn is_within(at: usize, spans: &[TokenSpan]) -> bool {
    spans.get(spans.partition_point(|span| span.end <= at)).is_some_and(|span| span.start <= at)
}

fn acts_of(text: &Utterance, refusals: &[TokenSpan]) -> impl Iterator<Item = Act> + use<> {
    let language = text.language();
    let undoes = text.all().any(|at| language.undoes(text, at) && !is_within(at, refusals));
    // A request for help may name its subject: "where do I find my account number?"
    let request = language.line_request(text).filter(|it| it.extent == Extent::Whole && it.kind != RepairKind::Help);
    let is_all = |span: TokenSpan| text.all().all(|at| span.contains(&at) || !is_content(text, at));
    let agrees = language.answer(text, AnswerTo::Check).is_some_and(|answer| answer.yes && is_all(answer.span));
    let acts = [undoes.then_some(Act::Undoing), agrees.then_some(Act::Agreeing)];
    acts.into_iter().flatten().chain(request.map(|it| Act::ToTheLine(it.kind)))
}
