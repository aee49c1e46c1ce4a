//! A line on a clock of the test's own, and one call over a real socket. `tests/carriers` has a mock of Twilio's side.

use std::time::{Duration, Instant};

use futures_util::{SinkExt, StreamExt};
use gatherflow_engine::{Channel, Input, Session, Start, Turn, compile};
use serde_json::{Value as Json, json};
use tokio::net::TcpStream;
use tokio_websockets::{ClientBuilder, Message, WebSocketStream};

use super::line::Line;
use super::messages::Languages;
use crate::telephony::carrier::CallEvent;
use crate::telephony::query::WebhookQuery;
use crate::telephony::reply::{AfterSpeech, PhoneReply, StoredTurn};
use crate::telephony::tests::{SECRET, signed_twilio, site, twilio_signature};
use crate::testing::TestServer;

const BOOTH: &str = include_str!("../tests/booth.agent.abl");
const READ_BACK: &str = "I heard 120. Is that right?";

/// Twilio's side reports its speech and answers pings.
struct Call {
    line: Line,
    session: Session,
    now: Instant,
    is_alive: bool,
    /// What has reached the flow.
    taken: Vec<Input>,
    /// Each token, and whether it may be interrupted.
    said: Vec<(String, bool)>,
}

impl Call {
    /// It has asked for `need`, and the next question is queued.
    fn choosing(need: &str) -> Self {
        let mut call = Self::new();
        call.plays().says(need).taken.clear();
        call
    }

    fn new() -> Self {
        let mut start = Start::default();
        start.channel = Channel::Voice;
        let ((session, turn), now) = (compile(BOOTH).unwrap().start(start).unwrap(), Instant::now());
        let line = Line::new(Languages::of(&PhoneReply::hang_up()), false, now);
        let mut call = Self { line, session, now, is_alive: true, taken: Vec::new(), said: Vec::new() };
        call.reply(&turn);
        call
    }

    fn reply(&mut self, turn: &Turn) {
        let turn: StoredTurn = serde_json::from_value(json!(turn)).unwrap();
        let speech = turn.speech(0);
        let then = turn.listen.map_or(AfterSpeech::HangUp, |listen| AfterSpeech::Gather { listen, url: String::new() });
        let reply = PhoneReply::new(speech, then, "en-US", &WebhookQuery::default());
        self.line.take_reply(reply, Some(self.session.clone()), self.now);
        self.wake();
    }

    fn wake(&mut self) {
        let request = self.line.wake(self.now);
        let words = |it: &Json| {
            (it.get("token").unwrap_or(&it["type"]).as_str().unwrap().to_owned(), it["interruptible"] == true)
        };
        self.said.extend(std::mem::take(&mut self.line.outbox).iter().map(words));
        if let Some((CallEvent::Input(input), _)) = request {
            self.taken.push(input.clone());
            let turn = self.session.send(input).unwrap();
            self.reply(&turn);
        } else if std::mem::take(&mut self.line.wants_ping) && self.is_alive {
            self.gets(json!({"type": "pong"}));
        }
    }

    fn gets(&mut self, message: Json) -> &mut Self {
        self.line.receive(serde_json::from_value(message).unwrap(), self.now);
        self.wake();
        self
    }

    fn waits(&mut self, milliseconds: u64) -> &mut Self {
        let until = self.now + Duration::from_millis(milliseconds);
        while let Some(due) = self.line.deadline().filter(|due| *due <= until) {
            self.now = self.now.max(due);
            self.wake();
        }
        self.now = until;
        self
    }

    fn info(&mut self, name: &str, value: &str) -> &mut Self {
        self.gets(json!({"type": "info", "name": name, "value": value}))
    }

    fn begins(&mut self) -> &mut Self {
        self.info("agentSpeaking", "on")
    }

    fn plays(&mut self) -> &mut Self {
        self.begins().waits(1000).info("agentSpeaking", "off")
    }

    /// The caller speaks, and the transcript is yet to come.
    fn murmurs(&mut self) -> &mut Self {
        self.info("clientSpeaking", "on").waits(300).info("clientSpeaking", "off")
    }

    fn is_cut_at(&mut self, heard: &str) -> &mut Self {
        self.gets(json!({"type": "interrupt", "utteranceUntilInterrupt": heard}))
    }

    fn says(&mut self, words: &str) -> &mut Self {
        self.gets(json!({"type": "prompt", "voicePrompt": words, "last": true}))
    }

    fn keys(&mut self, keys: &str) -> &mut Self {
        keys.chars().for_each(|key| _ = self.gets(json!({"type": "dtmf", "digit": key})));
        self
    }

    fn last_said(&self) -> (&str, bool) {
        self.said.last().map(|(token, interruptible)| (token.as_str(), *interruptible)).unwrap()
    }
}

fn at_read_back() -> Call {
    let mut call = Call::choosing("stake");
    call.plays().says("120").taken.clear();
    assert_eq!(call.last_said(), (READ_BACK, true));
    call
}

fn keys(keys: &str) -> Input {
    Input::Dtmf(keys.to_owned())
}

#[test]
fn a_yes_does_not_confirm_a_value_that_was_not_heard() {
    let answers: [fn(&mut Call) -> &mut Call; 6] = [
        |call| call.begins().is_cut_at("I heard 1").says("yes"),
        |call| call.begins().is_cut_at("").keys("1").waits(500),
        |call| call.begins().keys("1").is_cut_at("I heard").waits(500),
        |call| call.begins().is_cut_at("I").says("hold on"),
        // With no interruption, the speech goes on.
        |call| call.says("yes").begins().says("yes").keys("1").plays().waits(5000),
        |call| call.begins().is_cut_at("I heard").waits(61_000),
    ];
    for (row, answer) in answers.into_iter().enumerate() {
        let mut call = at_read_back();
        assert_eq!(answer(&mut call).taken, [], "{row}");
        assert_eq!(call.last_said(), (READ_BACK, false), "{row}");
        assert!(call.plays().says("yes").last_said().0.starts_with("Shall I place 120?"), "{row}");
    }
}

#[test]
fn a_read_back_may_be_interrupted_after_its_value_or_to_refuse_it() {
    assert_eq!(at_read_back().begins().is_cut_at("I heard 120. Is").says("yes").taken.len(), 1);
    assert_eq!(
        at_read_back().begins().is_cut_at("I heard 1").says("no, 90").last_said().0,
        "I heard 90. Is that right?"
    );
}

#[test]
fn a_flows_own_question_for_a_yes_is_heard_to_its_end() {
    for (heard, answer, is_taken) in
        [("Shall I", "yes", false), ("Shall I", "no", true), ("Shall I place 120?", "yes", true)]
    {
        let mut call = at_read_back();
        call.plays().says("yes").begins().is_cut_at(heard).says(answer);
        assert_eq!(call.last_said().0.starts_with("Placed"), is_taken, "{heard}: {answer}");
    }
}

#[test]
fn nothing_answers_over_a_message_with_no_barge_in() {
    let mut call = Call::new();
    assert_eq!(call.said, [("Calls are recorded.".to_owned(), false), ("What do you need?".to_owned(), true)]);
    assert_eq!(call.begins().says("stake").taken, []);
    assert_eq!(call.is_cut_at("What").says("terms").taken.len(), 1);

    // An entry that began too soon is dropped whole, so that its tail is not taken for the code.
    call.taken.clear();
    assert!(!call.last_said().1);
    assert_eq!(call.begins().keys("12").info("agentSpeaking", "off").keys("3456").waits(6000).taken, []);
    assert_eq!(call.plays().keys("1234").waits(500).taken, [keys("1234")]);
}

#[test]
fn words_are_judged_by_when_they_were_spoken_and_not_by_when_their_transcript_came() {
    let mut call = at_read_back();
    assert_eq!(call.begins().murmurs().waits(900).info("agentSpeaking", "off").says("yes").taken, []);
    assert_eq!(call.last_said(), (READ_BACK, false));
    assert_eq!(call.plays().murmurs().waits(1000).says("yes").taken.len(), 1);

    // The tail of the last answer.
    let mut call = Call::choosing("stake");
    assert_eq!(call.murmurs().begins().waits(1000).says("one").taken, []);
    assert_eq!(call.is_cut_at("How").murmurs().says("two").taken.len(), 1);

    // A noise that had no transcript is not held against later words.
    assert_eq!(Call::choosing("stake").murmurs().plays().waits(3000).says("two").taken.len(), 1);
    assert_eq!(at_read_back().begins().murmurs().is_cut_at("I heard 120.").says("yes").taken.len(), 1);
}

#[test]
fn keys_are_one_input_that_ends_at_the_terminator_the_last_digit_or_a_pause() {
    assert_eq!(Call::choosing("stake").plays().keys("120#").taken, [keys("120")]);
    let mut call = Call::choosing("stake");
    assert_eq!(call.plays().keys("1").waits(900).keys("2").says("um").waits(900).keys("0").taken, []);
    assert_eq!(call.waits(6000).taken, [keys("120")]);
    assert_eq!(Call::new().plays().keys("1").waits(400).keys("2#").waits(400).taken, [keys("1")]);
}

#[test]
fn a_silence_runs_from_the_end_of_the_question_and_only_on_a_live_socket() {
    let mut call = Call::choosing("terms");
    call.plays().keys("1234").waits(500).taken.clear();
    assert_eq!(call.begins().waits(9000).info("agentSpeaking", "off").waits(900).taken, []);
    assert_eq!(call.info("clientSpeaking", "on").waits(9000).taken, []);
    assert_eq!(call.gets(json!({"type": "prompt", "voicePrompt": "An", "last": false})).waits(3000).taken, []);
    assert_eq!(call.waits(1500).taken, [Input::NoInput]);
    call.is_alive = false;
    assert_eq!(call.plays().waits(600_000).taken, [Input::NoInput]);
}

#[test]
fn the_last_words_are_played_before_the_end() {
    let mut call = at_read_back();
    call.plays().says("yes").plays().says("yes").begins().waits(8000);
    assert!(call.last_said().0.starts_with("Placed 120"));
    assert_eq!(call.info("agentSpeaking", "off").waits(500).last_said().0, "end");
}

fn attribute(twiml: &str, name: &str) -> String {
    twiml.split_once(&format!(r#" {name}=""#)).unwrap().1.split('"').next().unwrap().replace("&amp;", "&")
}

async fn connect(server: &TestServer, twiml: &str, secret: &str) -> Option<WebSocketStream<TcpStream>> {
    let url = attribute(twiml, "url");
    let client = ClientBuilder::new().uri(&url.replace("wss://", "ws://")).unwrap();
    let signature = twilio_signature(secret, &url, "").parse().unwrap();
    let client = client.add_header("x-twilio-signature".parse().unwrap(), signature).unwrap();
    let (mut socket, _) = client.connect_on(TcpStream::connect(server.address).await.unwrap()).await.ok()?;
    socket.send(Message::text(json!({"type": "setup", "callSid": "CA1"}).to_string())).await.unwrap();
    Some(socket)
}

/// The next message that holds `part`.
async fn read_until(socket: &mut WebSocketStream<TcpStream>, part: &str) -> Json {
    loop {
        let message = tokio::time::timeout(Duration::from_secs(60), socket.next()).await.unwrap().unwrap().unwrap();
        if let Some(text) = message.as_text().filter(|text| text.contains(part)) {
            return serde_json::from_str(text).unwrap();
        }
    }
}

#[tokio::test]
async fn a_server_that_stops_hands_its_call_to_the_next() {
    let mut site = site(BOOTH);
    site.config.phone.transfer_to = Some("+12025550143".to_owned());
    let server = site.serve().await;
    let twiml = signed_twilio(&server, "/twilio/relay", &[]).await.text;
    assert!(connect(&server, &twiml, "another secret").await.is_none());
    let mut socket = connect(&server, &twiml, SECRET).await.unwrap();
    read_until(&mut socket, "What do you need?").await;
    socket.send(Message::text(json!({"type": "prompt", "voicePrompt": "stake"}).to_string())).await.unwrap();
    read_until(&mut socket, "How much?").await;
    let (_, end) = tokio::join!(server.stop(), async move { read_until(&mut socket, "handoffData").await });

    let server = site.serve().await;
    let action = attribute(&twiml, "action").replace("https://marina.example", "");
    let ended = [("SessionStatus", "ended"), ("HandoffData", end["handoffData"].as_str().unwrap())];
    let twiml = signed_twilio(&server, &action, &ended).await.text;
    read_until(&mut connect(&server, &twiml, SECRET).await.unwrap(), "How much?").await;
}

#[tokio::test]
async fn the_first_turns_voice_is_the_sockets() {
    let voice = "EXECUTION:\n  voice:\n    provider: polly\n    voice_id: Amy-Neural\n    speed: 0.9\n\nFLOW:";
    let mut site = site(&BOOTH.replace("FLOW:", voice));
    site.config.phone.transfer_to = Some("+12025550143".to_owned());
    let server = site.serve().await;
    let twiml = signed_twilio(&server, "/twilio/relay", &[]).await.text;
    assert!(twiml.contains(r#"<Language code="en-US" ttsProvider="Amazon" voice="Amy-Neural"/>"#), "{twiml}");
    let question = read_until(&mut connect(&server, &twiml, SECRET).await.unwrap(), "What do you need?").await;
    assert_eq!(question["token"], r#"<prosody rate="90%">What do you need?</prosody>"#);
}
