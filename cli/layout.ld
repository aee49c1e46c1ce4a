/* The order of the binary's code. Linux maps a file in pieces of up to 512 KiB, so a process holds, and spends its
 * start-up mapping, every piece that it touches. What a conversation runs therefore stands together.
 *
 * A function's section has its mangled name, and goes to the first pattern that it matches. The rest stay in .text. */
SECTIONS {
  /* Parts of other commands, whose names the wider patterns below would catch too. */
  .text.other : {
    *(.text.*gatherflow_server* .text.*gatherflow_engine*inspect* .text.*gatherflow_conformance..fixture*)
    *(.text.*axum* .text.*hyper* .text.*reqwest* .text.*rustls* .text.*tokio..* .text.*utoipa*)
    *(.text.*proptest* .text.*rayon* .text.*rlibphonenumber* .text.*ron..* .text.*rustyline* .text.*7similar*)
    *(.text.*slice4sort* .text.*backtrace_rs*)
  }
  .text.conversation : {
    *(.text.*gatherflow_engine* .text.*10gatherflow* .text.*gatherflow..* .text.*conformance4flow* .text.*conformance5files*)
    *(.text.*clap_builder* .text.*clap_lex* .text.*chrono* .text.*serde_json*)
    *(.text.*regex* .text.*aho_corasick* .text.*memchr*)
    *(.text.*indexmap* .text.*hashbrown* .text.*foldhash* .text.*smallvec* .text.*petgraph* .text.*fixedbitset*)
    *(.text.*3std* .text.*std_detect* .text.*___rustc* .text.*4core* .text.*core..* .text.*5alloc* .text.*alloc..*)
    *(.text .text.main .text.trunc .text.*compiler_builtins*)
  }
} INSERT AFTER .text;
