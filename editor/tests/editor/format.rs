use gatherflow_editor::{FormatError, format};
use gatherflow_engine::inspect::{Survey, is_yaml, split_mix};
use gatherflow_engine::{Bundle, Source};

use crate::{FERRY, FERRY_YAML, examples};

fn formatted(text: &str) -> String {
    format(&Source::new("a.agent.abl", text)).unwrap_or_else(|error| panic!("{error}:\n{text}"))
}

#[track_caller]
fn check(text: &str, expected: &str) {
    assert_eq!(formatted(text), expected);
    assert_eq!(formatted(expected), expected);
}

const UNTIDY: &str = "

AGENT :Desk
GOAL:   \"Keep   these  spaces.\"\t
# The tools.
TOOLS:
      find(a: string,
           b: string)
           -> {c: string}
FLOW:
ask:
    REASONING:false
    GATHER:
    -   size:   required
        options: [
                small,
                // No medium.
                large
        ]



        # sensitive: true
    -   link: required
        options:
        - http://a
# Then price it.
    THEN: price
# The end.
price:
\tSET:
\t\t\t# Nothing yet.
\tRESPOND: |
\t\t\tOne:  1


\t# A comment.
\t\t\t  # Two
\t  Three";

const TIDY: &str = "\
AGENT: Desk
GOAL: \"Keep   these  spaces.\"

# The tools.
TOOLS:
  find(a: string,
    b: string)
    -> {c: string}

FLOW:
  ask:
    REASONING: false
    GATHER:
      - size: required
        options: [
          small,
          // No medium.
          large
        ]

        # sensitive: true
      - link: required
        options:
          - http://a
    # Then price it.
    THEN: price

  # The end.
  price:
    SET:
      # Nothing yet.
    RESPOND: |
      One:  1


    # A comment.
        # Two
      Three
";

const UNTIDY_YAML: &str = "\
---
agent:    Desk  # why
goal: \"Two
         lines\"
flow:
    steps:
        ask:
            gather:
            -   &size
                name: size
                options: [small,
                          large]
            -   name: note
                prompt: >
                      Anything

                        else?
                 # Not text.
            then: tell
        tell:
            gather:
            - *size
            respond: |2
                  Indented
              # Text.
";

const TIDY_YAML: &str = "\
---
agent: Desk  # why

goal: \"Two
  lines\"

flow:
  steps:
    ask:
      gather:
        - &size
          name: size
          options: [small,
            large]
        - name: note
          prompt: >
            Anything

              else?
          # Not text.
      then: tell

    tell:
      gather:
        - *size
      respond: |2
            Indented
        # Text.
";

#[test]
fn the_line_form_is_laid_out_with_its_comments_and_texts_kept() {
    check(UNTIDY, TIDY);
}

#[test]
fn yaml_is_laid_out_with_its_comments_anchors_and_texts_kept() {
    check(UNTIDY_YAML, TIDY_YAML);
    check("{\n    agent: A,\n    goal: b\n}", "{\n  agent: A,\n  goal: b\n}\n");
}

#[test]
fn the_byte_order_mark_and_the_first_line_end_are_kept() {
    check("\u{feff}AGENT: A\r\nGOAL: b\nVERSION: 1", "\u{feff}AGENT: A\r\nGOAL: b\r\nVERSION: 1\r\n");
    check("AGENT: A\rGOAL: b", "AGENT: A\rGOAL: b\r");
    check(" \n\n", "");
}

#[test]
fn a_file_is_refused_if_it_is_unreadable_no_flow_or_would_change() {
    let refusal = |text: &str| format(&Source::new("a", text)).unwrap_err();
    assert!(matches!(refusal("agent: [a"), FormatError::Syntax(_)));
    let cut = format!("\u{feff}AGENT:  A\n#{}", "x".repeat(Bundle::MAX_FILE_BYTES - 13));
    assert!(matches!(refusal(&cut), FormatError::Syntax(error) if error.code == "LIMIT_EXCEEDED"));
    assert!(matches!(refusal("services:\n    web: 1"), FormatError::NotAFlow));
    // Lined up with `GATHER`, the stray item would become a field.
    assert!(matches!(refusal("AGENT: A\nFLOW:\n  a:\n       GATHER:\n    - size: required"), FormatError::WouldChange));
}

/// The same document with wider margins, and with blanks and comments thrown in.
fn perturbed(text: &str, seed: &mut u64) -> String {
    let mut pick = |count: u64| (split_mix(seed) % count) as usize;
    let (scale, end) = (1 + pick(3), ["\n", "\r\n"][pick(2)]);
    let uses_tabs = !is_yaml(text) && pick(3) == 0;
    let mut result = String::new();
    for line in text.lines() {
        let content = line.trim_start();
        let column = (line.len() - content.len()) * scale;
        if pick(6) == 0 {
            result += &format!("{}{}{end}", " ".repeat(pick(column as u64 + 1)), ["", "# a: [note"][pick(2)]);
        }
        let margin = if uses_tabs { "\t".repeat(column / 2) + &" ".repeat(column % 2) } else { " ".repeat(column) };
        let content = content
            .strip_prefix("- ")
            .map_or(content.to_owned(), |rest| format!("-{}{rest}", " ".repeat(2 * scale - 1)));
        result += &format!("{margin}{content}{}{end}", " ".repeat(pick(3)));
    }
    result
}

#[test]
fn any_layout_is_formatted_once_and_for_all_to_the_same_program_with_the_same_comments() {
    let program = |name: &str, text: &str| {
        format!("{:?}", Survey::of(&Bundle::document(Source::new(name, text)), None).meaning())
    };
    let comments =
        |text: &str| Vec::from_iter(text.lines().filter_map(|it| Some(it.split_once('#')?.1.trim().to_owned())));
    let mut documents = examples::documents();
    documents.extend([FERRY, FERRY_YAML, TIDY].map(|text| Source::new("a.agent.abl", text)));
    let (mut seed, mut checked) = (17, 0);
    for source in documents.iter().flat_map(|source| [source; 2]) {
        let text = perturbed(source.text(), &mut seed);
        let once = match format(&Source::new(source.name(), &text)) {
            // A comment that lands within a YAML block of text ends it.
            Err(FormatError::Syntax(_)) if is_yaml(&text) => continue,
            outcome => outcome.unwrap_or_else(|error| panic!("{error}:\n{text}")),
        };
        assert!(program(source.name(), &once) == program(source.name(), &text), "{text}");
        assert_eq!((comments(&once), &formatted(&once)), (comments(&text), &once), "{text}");
        checked += 1;
    }
    assert!(checked > 300, "{checked}");
}

#[test]
fn the_printed_program_shows_a_change_of_meaning() {
    let program = |text: &str| format!("{:?}", Survey::of(&Bundle::document(Source::new("a", text)), None).meaning());
    for (part, changed) in [("many riders", "many  riders"), ("integer", "number"), ("THEN: price", "THEN: leave")] {
        assert!(program(FERRY) != program(&FERRY.replace(part, changed)), "{changed}");
    }
}
