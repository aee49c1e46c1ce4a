//! Makes a conversation that breaks a law as short as it will go.

use gatherflow_engine::Start;
use proptest::strategy::ValueTree;

use super::audit::Breach;
use super::caller::Caller;
use super::subject::Subject;

/// Each of the two stages runs no more turns than this.
const MOST_TURNS: usize = 20_000;

/// The most requests that are left out together, as a question and the tool calls that follow it must be.
const LONGEST_CUT: usize = 4;

pub(super) fn shrink(
    subject: &Subject,
    caller: impl ValueTree<Value = Caller>,
    start: &Start,
    breach: Breach,
) -> Breach {
    let breach = calm_caller(subject, caller, start, breach);
    cut_requests(subject, breach)
}

fn calm_caller(
    subject: &Subject,
    mut caller: impl ValueTree<Value = Caller>,
    start: &Start,
    mut best: Breach,
) -> Breach {
    let mut can_go_on = caller.simplify();
    for _ in 0..MOST_TURNS / best.turns().max(1) {
        if !can_go_on {
            break;
        }
        can_go_on = match subject.talk(&caller.current(), start.clone()) {
            Err(breach) if is_as_good(&breach, &best) => {
                best = breach;
                caller.simplify()
            }
            _ => caller.complicate(),
        };
    }
    best
}

/// A law that rests on what the caller meant does not break on bare requests, so its conversation stays as it is.
fn cut_requests(subject: &Subject, mut best: Breach) -> Breach {
    let mut trials = 0..MOST_TURNS / best.turns().max(1);
    for length in (1..=LONGEST_CUT).rev() {
        // The first request is the start.
        let mut at = 1;
        while at + length <= best.turns() && trials.next().is_some() {
            let mut requests = best.requests();
            requests.drain(at..at + length);
            match subject.check(requests) {
                Err(breach) if is_as_good(&breach, &best) => best = breach,
                _ => at += 1,
            }
        }
    }
    best
}

fn is_as_good(breach: &Breach, best: &Breach) -> bool {
    let is_accepted = breach.conversation().exchanges().iter().all(|exchange| exchange.answer.is_ok());
    breach.law() == best.law() && breach.turns() <= best.turns() && is_accepted
}
