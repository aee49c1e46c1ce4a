//! Reads GATHER blocks, and the entities, tables and intents that they draw on.
//!
//! The rest of the compiler calls:
//!
//! ```text
//! struct Sections<'n> { gather, entities, nlu, lookup_tables, intents: Option<&'n Node>, has_flow: bool }
//! Definitions::read(sections: Sections<'n>, cx: &mut Context) -> Definitions<'n>
//! definitions.top_level: Vec<Field>          the top-level fields, in order
//! definitions.intents: understand::Intents
//! definitions.categories: IndexSet<Name>     every declared intent category
//! definitions.tables: Vec<ExternalTable>     (in program/) name, endpoint, field, headers and timeout, for the caller
//! definitions.step_gather(&self, gather: &Node, corrections: bool, cx) -> StepGather { fields: Vec<Field>, prompt: Option<Message> }
//! ```
//!
//! `step_gather` appends the top-level `extract_only` fields, and every field's name goes into `cx.written`.
//! The lints that need the whole agent are elsewhere: UNUSED_REQUIRED_GATHER_FIELD, GATHER_DEFAULT_NOT_STORED,
//! GATHER_RETRIES_UNHANDLED and GATHER_HANDLER_NOT_RUN.
//!
//! It calls, from `compile::messages` and `compile::voice`:
//!
//! ```text
//! messages::message(node: &Node, key: Option<&Node>, cx) -> Message     a prompt, with its `message_key`
//! message.authored_words() -> String
//! voice::of_field(voice: Option<&Node>, asr: Option<&Node>, dtmf: Option<&Node>, cx) -> Voice
//! ```
