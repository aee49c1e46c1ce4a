//! A flow of any size.

/// A ring of steps that each ask for a number again.
pub(crate) fn ring(steps: usize) -> String {
    let step = |n: usize| {
        let field = format!("      - count: required\n        type: integer\n        prompt: \"How many in bay {n}?\"");
        let next = (n + 1) % steps;
        format!("  s{n:05}:\n    REASONING: false\n    CLEAR: [count]\n    GATHER:\n{field}\n    THEN: s{next:05}\n")
    };
    format!("AGENT: Ring\nGOAL: Count.\nFLOW:\n{}", (0..steps).map(step).collect::<String>())
}
