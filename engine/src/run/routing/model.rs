//! `model:intent`: what a model is told of a doubtful request, and what is taken from its answer.

use indexmap::IndexSet;

use crate::run::heard::UserMessage;
use crate::run::output::Output;
use crate::run::variables::{FlowScope, object};
use crate::turn::Traced;
use crate::understand::{IntentMatch, IntentSpec, Intents};
use crate::value::{Object, Value};

/// False if the message may hold a sensitive value, and so is not sent.
pub(super) fn ask(
    intents: &Intents,
    message: &UserMessage,
    awaits_secret: bool,
    scope: &mut FlowScope,
    out: &mut Output,
) -> bool {
    if message.sensitive || awaits_secret {
        scope.trace(Traced::ModelWithheld);
        return false;
    }
    let arguments = Object::from_iter([
        ("message".into(), Value::from(&message.text)),
        ("intents".into(), intents.specs().iter().map(described).collect()),
        ("locale".into(), Value::from(&scope.environment.locale)),
    ]);
    out.request("model:intent", &arguments, scope);
    true
}

fn described(intent: &IntentSpec) -> Value {
    let examples = intent.examples.iter().chain(&intent.keywords).chain(&intent.patterns);
    object([
        ("name", Value::from(&intent.name)),
        ("description", intent.description.as_deref().into()),
        ("examples", examples.map(String::as_str).collect()),
    ])
}

/// None unless `intents` lists at most two of the agent's intents.
pub(super) fn read_answer(answer: &Value, intents: &Intents) -> Option<IntentMatch> {
    let answer = answer.to_json();
    let known = |name: &str| intents.named(name).map(|spec| spec.name.clone());
    let names = answer.get("intents")?.as_array().filter(|names| names.len() <= 2)?;
    let names: IndexSet<_> = names.iter().map(|name| known(name.as_str()?)).collect::<Option<_>>()?;
    let scores = answer.get("scores").and_then(|scores| scores.as_object()).into_iter().flatten();
    let mut scores: Vec<_> = scores.filter_map(|(name, score)| Some((known(name)?, score.as_f64()? as f32))).collect();
    scores.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    Some(IntentMatch { intents: names.into_iter().collect(), is_certain: false, scores })
}
