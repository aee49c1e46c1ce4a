use std::time::Duration;

use serde_json::{Value as Json, json};

use super::Remote;
use crate::ModelConfig;
use crate::testing::Site;

const FLOW: &str = r#"SUPERVISOR: Bakery
GOAL: "Route a request."
NLU:
  intents:
    - NAME: order
      EXAMPLES: ["two loaves of rye"]
    - NAME: hours
      EXAMPLES: ["when do you open"]
HANDOFF:
  - TO: Orders
    WHEN: intent.category == "order"
  - TO: Hours
    WHEN: intent.category == "hours"
"#;

fn config(remote: &Remote) -> Option<ModelConfig> {
    Some(ModelConfig { timeout: Duration::from_secs(40), ..ModelConfig::new(format!("{}/v1", remote.url()), "tiny") })
}

/// Last first, as `index` allows.
fn embeddings(vectors: &[[f32; 3]]) -> String {
    let entries = vectors.iter().enumerate().rev().map(|(index, vector)| json!({"index": index, "embedding": vector}));
    json!({"data": Json::from_iter(entries)}).to_string()
}

#[tokio::test]
async fn examples_are_embedded_once_after_a_failure_and_then_route_each_request() {
    let answers = [
        embeddings(&[[1.0, 0.0, 0.0]]),
        embeddings(&[[2.0, 0.0, 0.0], [0.0, 2.0, 0.0]]),
        embeddings(&[[0.1, 0.9, 0.2]]),
        embeddings(&[[0.6, 0.6, 0.2]]),
        embeddings(&[[0.1, 0.1, 0.9]]),
    ];
    let remote = Remote::answering(&answers.each_ref().map(|answer| (200, answer.as_str()))).await;
    let mut site = Site::new(FLOW);
    site.config.outgoing.embedding_model = config(&remote);
    let server = site.serve().await;
    let ask = async || server.say(&server.start(json!({})).await, "closing time?").await;
    assert_eq!(ask().await["say"][0], "Sorry, I cannot help with that here.");
    assert_eq!(ask().await["handoff"]["to"], "Hours");
    assert_eq!(ask().await["say"][0], "Which do you need: order or hours?");
    assert_eq!(ask().await["say"][0], "Sorry, I cannot help with that here.");
    let request = &remote.received()[1];
    let body = json!({"model": "tiny", "input": ["two loaves of rye", "when do you open"]});
    assert_eq!((&*request.line, &request.body), ("POST /v1/embeddings", &body.to_string()));
}

#[tokio::test]
async fn a_chat_model_is_given_the_intents_as_its_task_and_the_request_as_data() {
    let completion = json!({"choices": [{"message": {"content": r#"{"intents": ["hours"]}"#}}]}).to_string();
    let remote = Remote::answering(&[(200, &completion)]).await;
    let mut site = Site::new(FLOW);
    site.config.outgoing.model = config(&remote);
    let server = site.serve().await;
    assert_eq!(server.say(&server.start(json!({})).await, "closing time?").await["handoff"]["to"], "Hours");
    let body: Json = serde_json::from_str(&remote.received()[0].body).unwrap();
    let [task, data] = [0, 1].map(|index| body["messages"][index]["content"].as_str().unwrap());
    assert!(task.contains("when do you open") && !task.contains("closing"), "{task}");
    assert_eq!(data, r#"{"message":"closing time?"}"#);
}
