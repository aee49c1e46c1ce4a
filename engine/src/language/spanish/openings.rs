//! The ways that a request opens, whatever it is for.

#[rustfmt::skip]
pub(super) const REQUEST_OPENINGS: &[&str] = &[
    "quiero", "quiero un", "quiero una", "quiero pedir una", "quiero hacer una", "quisiera", "me gustaría", "necesito",
    "necesito un", "necesito una", "necesito mi", "tengo un", "tengo una", "puedo", "me puede", "podría usted",
    "por favor", "cómo puedo", "cuánto es", "cuál es el", "cuál es mi", "qué es", "dónde está el", "cuándo es la",
    "quién es", "por qué mi", "hay un", "tienen", "sabe usted", "llamo para",
];
