//! Messages that answer no field: words that a condition looks for, digressions, buttons and forms.

use std::collections::HashSet;
use std::sync::Arc;

use gatherflow_engine::inspect::{self, Button};
use gatherflow_engine::{Form, FormField, FormFieldKind, Input, Press};
use serde_json::Value as Json;

use super::scene::InputToSplit;
use super::{Gap, Move, MovePurpose, MoveScene, MoveSet, volunteers};
use crate::analysis::About;
use crate::formula::printed;
use crate::split::{Domain, DomainValues, Promise, Query, Scalar};

/// Words that no flow is likely to look for.
const PLAIN_WORDS: [&str; 3] = ["something else", "purple", "zzz"];
/// A message is trimmed.
const TRIMMED: &str = "^([^ ](.*[^ ])?)?$";

/// What can be said at one wait.
pub(super) struct PossibleMessages {
    /// What is asked of the message.
    pub(super) question: Query,
    /// An ordinary message.
    pub(super) plain: String,
    /// One of each other class.
    pub(super) texts: Vec<String>,
    gaps: Vec<Gap>,
}

pub(super) fn of(scene: &MoveScene) -> Arc<PossibleMessages> {
    let question = scene.question(About::Message);
    scene.maker.messages.get((scene.setting.clone(), question.clone()), || {
        let (values, plain) = (DomainValues::Texts(vec![TRIMMED.to_owned()]), PLAIN_WORDS.map(Json::from).into());
        let domain = Domain::Scalar(Scalar { values, plain, reader: Some(Arc::new(|text| Some(text.clone()))) });
        let subject = InputToSplit {
            name: "",
            description: "a message".to_owned(),
            location: None,
            domain,
            promise: Promise::Certain,
        };
        let (classes, gaps) = scene.split(subject, &question);
        let mut texts = classes
            .iter()
            .map(|class| printed(&class.value))
            .map(|text| if text.is_empty() { " ".into() } else { text });
        PossibleMessages { plain: texts.next().unwrap_or_default(), texts: texts.collect(), question, gaps }
    })
}

/// `takes_any` if the step waits for any message, and not for an answer.
pub(super) fn others(scene: &MoveScene, takes_any: bool) -> MoveSet {
    let (session, messages) = (scene.session, of(scene));
    let purpose = if takes_any { MovePurpose::Answer } else { MovePurpose::Aside };
    let is_keyed = |text: &str| scene.setting.is_call && text.bytes().all(|key| key.is_ascii_digit());
    let said = |text: &String| if is_keyed(text) { Input::Dtmf(text.clone()) } else { Input::text(text) };
    let mut choices = MoveSet::default();
    choices.moves.extend(inspect::open_form(session).map(filled_in).map(Move::answer));
    choices.moves.extend(inspect::buttons(session).iter().flat_map(|button| presses(button, &messages)));
    choices.moves.extend(messages.texts.iter().map(|text| Move::new(said(text), purpose)));
    if takes_any || !messages.texts.is_empty() {
        choices.moves.push(Move::new(Input::text(&messages.plain), purpose));
    }
    if takes_any {
        choices.add(&volunteers::mentions(scene, None));
    }
    // A digression's `CONDITION` may test the rest of the message, and so may a route beside the intent.
    for (phrases, tests_more) in cue_phrases(scene) {
        let first = phrases.first().cloned().unwrap_or_default();
        let tested = messages
            .texts
            .iter()
            .filter(|_| tests_more)
            .flat_map(|text| [format!("{first} {text}"), format!("{text} {first}")]);
        let class_of = |words: &str| messages.question.class_of(&words.into());
        #[expect(clippy::mutable_key_type, reason = "a regex's cache plays no part in a formula's hash")]
        let mut classes = HashSet::from([class_of(&first)]);
        let tested: Vec<_> = tested.filter(|words| classes.insert(class_of(words))).collect();
        choices.moves.extend(phrases.into_iter().chain(tested).map(Move::aside));
    }
    choices.leave_open(messages.gaps.iter().cloned());
    choices
}

/// For each digression and intent, the phrases to try, and whether the rest of the message matters.
pub(super) fn cue_phrases(scene: &MoveScene) -> Vec<(Vec<String>, bool)> {
    let cues = inspect::cues(scene.session);
    let phrases_of = |cues: &[inspect::Cue]| cues.iter().map(|cue| cue.phrases.clone()).collect::<Vec<_>>();
    let differs = scene.other.is_some_and(|(_, other)| phrases_of(&inspect::cues(other)) != phrases_of(&cues));
    let reads_intent = scene.other.is_some()
        || (cues.iter().any(|cue| cue.is_intent) && scene.maker.analysis.reads_intent(scene.session));
    let tried = cues.iter().enumerate().filter(|(_, cue)| reads_intent || !cue.is_intent).map(|(index, cue)| {
        let earlier = || cues.iter().take(index).filter(|other| !other.is_intent);
        let mut phrases = cue.phrases.clone();
        if differs {
            // Which of two comes first shows only in a message that has both.
            let first = phrases.first().cloned().unwrap_or_default();
            phrases.extend(
                cues.iter().take(index).filter_map(|other| Some(format!("{} {first}", other.phrases.first()?))),
            );
        } else {
            // An earlier digression takes a phrase that holds one of its own.
            let rivals = || {
                earlier()
                    .chain(cues.iter().filter(|other| cue.is_intent && !other.is_intent))
                    .flat_map(|other| &other.phrases)
            };
            let is_free =
                |phrase: &&String| rivals().all(|rival| !phrase.to_lowercase().contains(&rival.to_lowercase()));
            let free: Vec<_> =
                phrases.iter().filter(is_free).take(if cue.is_intent { 2 } else { 1 }).cloned().collect();
            phrases = if free.is_empty() { phrases } else { free };
        }
        (phrases, cue.has_condition || cue.is_intent)
    });
    tried.collect()
}

/// With its own value, and with each value that a condition looks for.
fn presses(button: &Button, messages: &PossibleMessages) -> Vec<Move> {
    let press = |press, is_likely: bool| Move { is_unlikely: !is_likely, ..Move::answer(Input::Action(press)) };
    let valued = messages.texts.iter().map(|text| Press::new(&button.press.id, Some(text.clone())));
    let valued = valued.map(|valued| press(valued, button.is_shown && button.is_input));
    [press(button.press.clone(), button.is_shown)].into_iter().chain(valued).collect()
}

fn filled_in(form: &Form) -> Input {
    let value = |field: &FormField| match field.kind {
        FormFieldKind::Options => field.options.first().cloned().unwrap_or_default(),
        FormFieldKind::Number => "2".to_owned(),
        FormFieldKind::Email => "marlow@example.com".to_owned(),
        FormFieldKind::Date => "2030-01-15".to_owned(),
        FormFieldKind::Phone => "202-555-0142".to_owned(),
        _ => "Marlow".to_owned(),
    };
    Input::Text(match form.fields.as_slice() {
        [only] => value(only),
        fields => {
            fields.iter().map(|field| format!("{}: {}", field.label, value(field))).collect::<Vec<_>>().join(", ")
        }
    })
}
