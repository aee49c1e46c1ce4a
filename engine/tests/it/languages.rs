//! Changing language, translating a flow, and languages that are not built in.

use gatherflow_engine::inspect::{Locale, Phrase};
use gatherflow_engine::{Bundle, Channel, Program, Source, page_words};
use serde_json::json;

use crate::call::{Call, document, folder, program};

const BAKERY: &str = r#"CONVERSATION:
  listening:
    asr:
      language: en-GB
FLOW:
  pick:
    GATHER:
      - tongue: required
        options: [english, spanish]
        prompt: "Press 1. Oprima 2."
    ON_RESULT:
      - IF: tongue == "spanish"
        SET: language = "es"
        THEN: order
    THEN: order
  order:
    GATHER:
      - loaf: required
        options: [rye, white]
        prompt: "Which loaf?"
        VOICE:
          voice_id: Joanna
      - guests: required
        type: integer
        prompt: "For how many?"
      - day: required
        type: date
        prompt: "Which day?"
    THEN: done
  done:
    RESPOND: "One {{loaf}} loaf on {{day}}."
    THEN: COMPLETE"#;

const CATALOGUE: &str = r#"{
  "Which loaf?": "¿Qué pan?", "For how many?": "¿Para cuántos?", "Which day?": "¿Qué día?",
  "One {{loaf}} loaf on {{day}}.": "Un pan {{loaf}} el {{day}}.",
  "rye": ["de centeno", "negro"], "white": "blanco", "Joanna": "Lupe"
}"#;

fn bakery() -> Program {
    let files =
        vec![Source::new("bakery.agent.abl", document(BAKERY)), Source::new("locales/es/_shared.json", CATALOGUE)];
    Bundle::folder(files).compile().unwrap()
}

fn in_locale(program: &Program, locale: &str, channel: Channel) -> Call {
    Call::on(program, |start| (start.locale, start.channel) = (Some(locale.to_owned()), channel))
}

fn asking(field: &str) -> Program {
    program(&format!("FLOW:\n  ask:\n    GATHER:\n      - answer: required\n        {field}\n    THEN: COMPLETE"))
}

#[test]
fn setting_the_language_changes_what_is_said_heard_and_read() {
    let mut call = in_locale(&bakery(), "en-US", Channel::Voice);
    call.has("/listen/language", json!("en-GB"));
    call.keys("2").says(&["¿Qué pan?"]).has("/listen/language", json!("es-US")).has("/speak/0/voice_id", json!("Lupe"));
    assert!(call.turn.listen.as_ref().unwrap().hints.contains(&"negro".to_owned()));
    call.text("ayuda").mentions("Puede elegir de centeno o blanco.");
    call.text("el negro").has("/vars/loaf", json!("rye"));
    call.text("two").asks("guests").mentions("no entendí");
    // Only the English name of the field says that it counts people.
    call.text("solo yo").has("/vars/guests", json!(1));
    call.text("pasado mañana").mentions("Un pan de centeno el jueves 4 de junio.");
}

#[test]
fn a_chat_offers_and_prints_options_by_their_translated_names() {
    let mut call = in_locale(&bakery(), "es-MX", Channel::Chat);
    call.text("spanish").has("/form/fields/0/options", json!(["de centeno", "blanco"]));
    call.text("blanco").text("3").text("2026-06-05").mentions("Un pan blanco el 2026-06-05.");
}

#[test]
fn a_catalogue_changes_nothing_in_another_language() {
    in_locale(&bakery(), "en-US", Channel::Chat).text("english").says(&["Which loaf?"]).text("negro").asks("loaf");
}

#[test]
fn check_reports_each_text_that_a_locale_lacks() {
    let program = bakery();
    let untranslated = program.diagnostics().iter().filter(|found| found.code == "UNTRANSLATED");
    let texts: Vec<_> =
        untranslated.map(|found| document(BAKERY).get(found.bytes.clone()).unwrap().to_owned()).collect();
    assert!(matches!(texts.as_slice(), [only] if only.contains("Press 1")), "{texts:?}");
}

#[test]
fn only_a_language_tag_changes_the_language() {
    for (value, locale) in [("es", "es-GB"), ("es_MX", "es-MX"), ("python", "en-GB"), ("", "en-GB")] {
        let flow = program(&format!("FLOW:\n  only:\n    SET: language = \"{value}\"\n    THEN: COMPLETE"));
        assert_eq!(Locale::of(&in_locale(&flow, "en-GB", Channel::Chat).session).tag, locale);
    }
}

#[test]
fn a_handoff_takes_another_language_and_keeps_the_region() {
    let locale_after = |front: &str, set: &str, desk: &str| {
        let front = format!(
            "AGENT: Front\nLANGUAGE: {front}\nHANDOFF:\n  - TO: Desk\n    WHEN: ready\nFLOW:\n  go:\n    SET:\n      - ready = true\n      - {set}\n    THEN: COMPLETE"
        );
        let desk = format!(
            "AGENT: Desk\nLANGUAGE: {desk}\nFLOW:\n  ask:\n    GATHER:\n      - day: required\n    THEN: COMPLETE"
        );
        let mut call = Call::on(&folder(&[&front, &desk]), |_| {});
        Locale::of(&call.is_with("Desk").session).tag
    };
    assert_eq!(locale_after("en-US", "other = 1", "es-MX"), "es-US");
    assert_eq!(locale_after("en-US", "language = \"es\"", "en-GB"), "es-US", "the caller's choice holds");
}

#[test]
fn a_language_that_is_not_built_in_reads_no_words() {
    let (count, consent) = (asking("type: integer"), asking("type: boolean"));
    let reply = |program: &Program, text: &str| {
        let mut call = in_locale(program, "it-IT", Channel::Chat);
        call.text(text).turn.vars.get("answer").cloned()
    };
    assert_eq!([reply(&count, "12"), reply(&consent, "1")], [Some(json!(12)), Some(json!(true))]);
    for (program, text) in
        [(&count, "two"), (&count, "non 3"), (&count, "1.200"), (&consent, "no capisco"), (&consent, "yes")]
    {
        assert_eq!(reply(program, text), None, "{text}");
    }
    assert_eq!(reply(&asking("type: date"), "4/7/2026"), Some(json!("2026-07-04")));
    assert_eq!(reply(&asking("options: [rosso, blu]"), "Blu!"), Some(json!("blu")));
}

#[test]
fn each_language_reads_its_own_page_words_and_sample_replies() {
    let keys = |locale| page_words(locale).iter().map(|(key, _)| *key).collect::<Vec<_>>();
    let consent = asking("type: boolean");
    for locale in ["en-US", "es-MX", "es-ES", "fr-FR"] {
        assert_eq!(keys(locale), keys("en"));
        let begin = || in_locale(&consent, locale, Channel::Chat);
        let words = Locale::of(&begin().session);
        for (key, phrase, meant) in [("yes", Phrase::Yes, true), ("no", Phrase::No, false)] {
            let (_, button) = page_words(locale).iter().find(|(own, _)| *own == key).unwrap();
            begin().text(button).holds(json!({"answer": meant}));
            begin().text(&words.words(phrase)).holds(json!({"answer": meant}));
        }
        for kind in ["repeat", "wait", "help", "back", "person", "stop"].into_iter().filter(|_| locale != "fr-FR") {
            assert_eq!(begin().text(&words.words(Phrase::Request(kind))).event("repair")["kind"], kind);
        }
    }
}

#[test]
fn values_are_spoken_as_the_region_does() {
    let flow = program(
        r#"FLOW:
  only:
    RESPOND: "{{SAY(12.5, 'money')}}; {{SAY('13:30', 'time')}}; {{SAY(['7', '8'], 'list')}}; {{FORMAT_CURRENCY(1234.5, 'EUR')}}"
    THEN: COMPLETE"#,
    );
    in_locale(&flow, "es-ES", Channel::Voice)
        .mentions("12 euros con 50 céntimos; la una y media de la tarde; 7 u 8; 1.234,50 €");
    in_locale(&flow, "es-MX", Channel::Voice).mentions("12 pesos con 50 centavos").mentions("€1,234.50");
}

#[test]
fn a_mended_day_keeps_its_month() {
    for reply in ["April 20, sorry, the 19th", "April 20th, I mean 19"] {
        in_locale(&asking("type: date"), "en-US", Channel::Voice).text(reply).has("/vars/answer", json!("2026-04-19"));
    }
}

#[test]
fn the_coming_weekday_is_read_back_while_this_week_still_has_one() {
    let program = program(
        r#"ON_START:
  SET: days = ["viernes 5 de junio", "sábado 6 de junio"]
FLOW:
  ask:
    GATHER:
      - day: required
        options_from: days
    THEN: COMPLETE"#,
    );
    in_locale(&program, "es-MX", Channel::Voice).text("el viernes que viene").mentions("¿Es correcto?");
    in_locale(&program, "es-MX", Channel::Voice).text("el viernes").has("/vars/day", json!("viernes 5 de junio"));
}
