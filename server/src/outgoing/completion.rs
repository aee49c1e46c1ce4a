//! Finds the model's answer in a chat completion.

use gatherflow_engine::parse_json;
use serde_json::Value as Json;

/// The marks around a model's reasoning, where its server leaves that in the content.
const REASONING_MARKS: [(&str, &str); 4] =
    [("<think>", "</think>"), ("<thinking>", "</thinking>"), ("<thought>", "</thought>"), ("[THINK]", "[/THINK]")];

/// None if the completion holds no JSON object outside the model's reasoning.
pub(super) fn answer_in(completion: &str) -> Option<Json> {
    let completion: Json = serde_json::from_str(completion).ok()?;
    let content = text_of(completion.pointer("/choices/0/message/content")?)?;
    // Tried whole first, since an answer may quote a user who wrote one of the marks.
    let answer = parse_json(content.as_bytes()).ok().or_else(|| object_among_words(after_reasoning(&content)?));
    answer.filter(Json::is_object)
}

/// The content is a string, or a list of parts of which only those of the type `text` are the answer.
fn text_of(content: &Json) -> Option<String> {
    let Json::Array(parts) = content else { return content.as_str().map(str::to_owned) };
    let texts = parts.iter().filter(|part| part.get("type").is_some_and(|kind| kind == "text"));
    texts.map(|part| part.get("text")?.as_str()).collect()
}

/// None if the reasoning never ends. The opening mark may be absent, as some chat templates put it in the prompt.
fn after_reasoning(content: &str) -> Option<&str> {
    REASONING_MARKS
        .iter()
        .try_fold(content, |text, (open, close)| text.rsplit(close).next().filter(|rest| !rest.contains(open)))
}

/// A model that is not held to a schema may put words or a code fence around its JSON.
fn object_among_words(text: &str) -> Option<Json> {
    parse_json(text.get(text.find('{')?..=text.rfind('}')?)?.as_bytes()).ok()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn answer(content: Json) -> Option<Json> {
        answer_in(&json!({"choices": [{"message": {"content": content}}]}).to_string())
    }

    #[test]
    fn reasoning_is_skipped_however_it_is_marked() {
        let thought = json!({"type": "thinking", "thinking": [{"type": "text", "text": r#"{"valid": true}"#}]});
        let contents = [
            json!(r#"<think>Perhaps {"valid": true}?</think> {"valid": false}"#),
            json!("Perhaps {\"valid\": true}?</think>\n```json\n{\"valid\": false}\n```"),
            json!(r#"[THINK]{}[/THINK]{"valid": false}"#),
            json!([thought, {"type": "text", "text": r#"{"valid": "#}, {"type": "text", "text": "false}"}]),
        ];
        for content in contents {
            assert_eq!(answer(content.clone()), Some(json!({"valid": false})), "{content}");
        }
    }

    #[test]
    fn a_draft_in_the_reasoning_is_no_answer() {
        for content in [r#"<think>Perhaps {"valid": true}"#, r#"<think>{"valid": true}</think>"#, "true"] {
            assert_eq!(answer(content.into()), None, "{content}");
        }
    }

    #[test]
    fn an_answer_may_quote_a_mark() {
        assert_eq!(answer(r#"{"words": "</think>"}"#.into()), Some(json!({"words": "</think>"})));
    }
}
