//! `gatherflow conform`

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueHint};
use gatherflow_conformance::conform::{self, Breach, Plan, Summary};
use gatherflow_conformance::{Fixture, Rules, printable};
use gatherflow_engine::{Channel, Program};

use crate::exit::{self, Exit, Stop};
use crate::style::{self, counted, paint};
use crate::target::Target;
use crate::{options, progress};

const EXAMPLES: &str = r#"Examples:
  gatherflow conform booking.agent.abl
  gatherflow conform line.agent.abl --channel voice --vars '{"tier": "gold"}'
  gatherflow conform flows/desk --seed 7 --cases 100000 --time 60 --save failures"#;

/// The most steps that are named as never entered.
const MOST_NAMED: usize = 10;

/// Have simulated callers talk to a flow, and check its laws after every turn
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Conform {
    #[command(flatten)]
    target: Target,

    /// The same seed gives the same conversations
    #[arg(long, value_name = "N", default_value_t = Plan::default().seed)]
    seed: u64,

    /// How many conversations to hold
    #[arg(long, value_name = "N", default_value_t = Plan::default().cases, value_parser = clap::value_parser!(u32).range(1..))]
    cases: u32,

    /// chat or voice [default: each in turn]
    #[arg(long, value_parser = options::channel)]
    channel: Option<Channel>,

    /// Variables that each conversation starts with, as a JSON object
    #[arg(long, value_name = "JSON")]
    vars: Option<String>,

    /// Write a fixture for each law that breaks into this folder
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    save: Option<PathBuf>,

    /// Begin no conversation after this many seconds
    #[arg(long, value_name = "SECONDS", value_parser = options::seconds)]
    time: Option<Duration>,
}

impl Conform {
    pub(crate) fn execute(self) -> Result<Exit, Stop> {
        let program = self.target.compile_to_start()?;
        let mut plan = Plan::default();
        (plan.seed, plan.cases, plan.channel, plan.time) = (self.seed, self.cases, self.channel, self.time);
        plan.vars = self.vars.as_deref().map(options::read_vars).transpose()?.unwrap_or_default();
        plan.rules = Rules::beside(&self.target.path)?;

        let bar = progress::bar(plan.cases.into(), "conversations");
        let summary =
            conform::run(&program, &plan, || bar.inc(1)).map_err(|refusal| Stop::Usage(refusal.to_string()))?;
        drop(bar);

        let output = summary.breaches.iter().map(failure).collect::<String>() + &overview(&summary, &plan);
        let exit = exit::finish(&output, if summary.breaches.is_empty() { Exit::Success } else { Exit::Fault })?;
        match &self.save {
            Some(folder) => summary.breaches.iter().try_for_each(|breach| self.save(&program, breach, folder))?,
            None if exit == Exit::Fault => style::remark("add `--save DIR` to keep each conversation as a fixture"),
            None => {}
        }
        Ok(exit)
    }

    fn save(&self, program: &Program, breach: &Breach, folder: &Path) -> Result<(), Stop> {
        let unwritable = |error| Stop::Usage(format!("{}: cannot make the folder: {error}", folder.display()));
        fs::create_dir_all(folder).map_err(unwritable)?;
        // Only `--vars` can hold a real person's values.
        let record = if self.vars.is_some() { Fixture::record } else { Fixture::record_made_up };
        let law = breach.law().name();
        let fixture = record(program, breach.requests())
            .with_comment(format!("The last turn breaks the law {law}: {}.", breach.message()))
            .with_comment("This is what the flow did. Once it is mended, `replay --update` records what it should do.");
        let path = folder.join(format!("{law}.seed-{}.ron", self.seed));
        fixture.save(&path, &self.target.path, self.target.agent.as_deref())?;
        style::remark(&format!("saved {}", path.display()));
        Ok(())
    }
}

fn failure(breach: &Breach) -> String {
    let heading = paint(style::STRONG, printable(&format!("{}: {}", breach.law().name(), breach.message())));
    let dialogue: String = breach.conversation().to_string().lines().map(|line| format!("  {line}\n")).collect();
    format!("{} {heading}\n{dialogue}\n", paint(style::BAD.bold(), "FAILED"))
}

fn overview(summary: &Summary, plan: &Plan) -> String {
    let mut output = String::new();
    for (&law, &turns) in &summary.tested {
        let verdict = match turns {
            _ if summary.breaches.iter().any(|breach| breach.law() == law) => paint(style::BAD, "broken"),
            0 => paint(style::FAINT, "never put to the test"),
            _ => format!("{} on {}", paint(style::GOOD, "held"), counted(turns, "turn")),
        };
        output += &format!("{:<18}{verdict}\n", law.name());
    }
    output += "\n";
    for (label, text) in
        [("ended", tally(&summary.endings)), ("saw", tally(&summary.seen)), ("never entered", unreached(summary))]
    {
        if !text.is_empty() {
            output += &format!("{label:<18}{}\n", printable(&text));
        }
    }
    let cut_short = if summary.conversations < plan.cases {
        format!(" (time ran out before {})", plan.cases)
    } else {
        String::new()
    };
    let (conversations, turns) =
        (counted(summary.conversations as usize, "conversation"), counted(summary.turns, "turn"));
    let verdict = match summary.breaches.len() {
        0 => paint(style::GOOD, "no law broken"),
        broken => paint(style::BAD, format!("{} broken", counted(broken, "law"))),
    };
    output + &format!("\n{conversations}{cut_short}, {turns}, seed {}: {verdict}\n", plan.seed)
}

fn tally(counts: &BTreeMap<&str, impl Display>) -> String {
    counts.iter().map(|(name, count)| format!("{} {count}", name.replace('_', " "))).collect::<Vec<_>>().join(", ")
}

fn unreached(summary: &Summary) -> String {
    let mut names: Vec<_> =
        summary.unreached.iter().take(MOST_NAMED).map(|(agent, step)| format!("{agent}.{step}")).collect();
    names.extend(
        summary.unreached.len().checked_sub(MOST_NAMED).filter(|&more| more > 0).map(|more| format!("and {more} more")),
    );
    names.join(", ")
}
