//! Flows of any size, for the benchmark of `verify` and for the tests that count its states.

/// Each step has a code with a retry limit, a number that a branch tests, and an attempt limit. Two digressions apply
/// throughout, and the last message prints every field.
pub(crate) fn stock_take(steps: usize) -> String {
    let step = |at: usize| {
        let next = at + 1;
        format!(
            r#"  step_{at}:
    REASONING: false
    MAX_ATTEMPTS: 4
    ON_EXHAUSTED: ESCALATE with REASON: "No usable count"
    GATHER:
      - code_{at}: required
        validate: "^S\d{{4}}$"
        max_retries: 3
      - count_{at}: required
        type: integer
    ON_RESULT:
      - IF: count_{at} > {at}
        RESPOND: "That is a lot."
        THEN: step_{next}
    THEN: step_{next}
"#
        )
    };
    let summary: String = (0..steps).map(|at| format!("{{{{code_{at}}}}}: {{{{count_{at}}}}}. ")).collect();
    let all: String = (0..steps).map(step).collect();
    format!(
        r#"AGENT: Stock_Take
GOAL: "Count the stock."
ON_ERROR:
  validation_error:
    SUBTYPE: max_retries_exceeded
    THEN: ESCALATE with REASON: "No valid code"
FLOW:
  global_digressions:
    - INTENT: help
      RESPOND: "The code is on the shelf."
      RESUME: true
    - INTENT: stop
      GOTO: COMPLETE
{all}  step_{steps}:
    REASONING: false
    RESPOND: "{summary}"
    THEN: COMPLETE
"#
    )
}

/// A menu that comes round again. Each service takes an amount with its own limit, and calls its own tool.
pub(crate) fn menu(services: usize) -> String {
    let each = |part: &dyn Fn(usize) -> String| (0..services).map(part).collect::<String>();
    let tools = each(&|at| {
        format!("  order_{at}(amount: number) -> {{state: string, code: string}}\n    description: \"Order\"\n")
    });
    let (options, branches) = (
        each(&|at| format!("kind{at}, ")),
        each(&|at| format!("      - IF: wanted == \"kind{at}\"\n        THEN: size_{at}\n")),
    );
    let steps = each(&|at| {
        format!(
            r#"  size_{at}:
    REASONING: false
    CLEAR: [amount_{at}]
    MAX_ATTEMPTS: 3
    ON_EXHAUSTED: ESCALATE
    GATHER:
      - amount_{at}: required
        type: currency
    ON_RESULT:
      - IF: amount_{at} > {at}5
        THEN: menu
    THEN: send_{at}
  send_{at}:
    REASONING: false
    CALL: order_{at}(amount_{at})
      AS: order_{at}
    ON_RESULT:
      - IF: order_{at}.state == "placed"
        RESPOND: "Your code is {{{{order_{at}.code}}}}."
        THEN: menu
    THEN: ESCALATE
"#
        )
    });
    format!(
        r#"AGENT: Supplies
GOAL: "Take orders."
TOOLS:
{tools}ON_ERROR:
  tool_error: ESCALATE
FLOW:
  menu:
    REASONING: false
    CLEAR: [wanted]
    GATHER:
      - wanted: required
        type: enum
        options: [{options}nothing]
    ON_RESULT:
{branches}    THEN: COMPLETE
{steps}"#
    )
}

/// Yes-or-no questions, any of which leads to a person.
pub(crate) fn screening(questions: usize) -> String {
    questionnaire(questions, "type: boolean", " OR ", "")
}

/// Scores from 0 to 3, whose sum may lead to a person.
pub(crate) fn scores(questions: usize) -> String {
    questionnaire(questions, "type: integer\n        min: 0\n        max: 3", " + ", &format!(" > {questions}"))
}

fn questionnaire(questions: usize, settings: &str, joiner: &str, limit: &str) -> String {
    let step = |at: usize| {
        format!(
            "  ask_{at}:\n    REASONING: false\n    GATHER:\n      - answer_{at}: required\n        {settings}\n    THEN: ask_{}\n",
            at + 1
        )
    };
    let steps: String = (0..questions).map(step).collect();
    let test = (0..questions).map(|at| format!("answer_{at}")).collect::<Vec<_>>().join(joiner);
    format!(
        "AGENT: Survey\nGOAL: \"Ask.\"\nFLOW:\n{steps}  ask_{questions}:\n    REASONING: false\n    ON_RESULT:\n      \
         - IF: {test}{limit}\n        THEN: refer\n    THEN: COMPLETE\n  refer:\n    REASONING: false\n    THEN: ESCALATE\n"
    )
}
