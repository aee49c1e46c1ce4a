//! Simulated callers. One knows nothing of any flow: it is a list of things to do, whatever it is asked.

use proptest::collection::vec;
use proptest::prelude::{Strategy, any, prop_oneof};
use proptest::sample::select;

use crate::made_up::Dice;

/// The most habits that one caller has.
const MOST_HABITS: usize = 6;

/// How a caller behaves on one turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Manner {
    /// Answers what is asked. Its tools succeed.
    Cooperative,
    /// Gives several values in one reply, some before they are asked for.
    AllAtOnce,
    /// Gives values that are nearly right. Its tools fail, and its lookups miss.
    Mistyping,
    /// Changes an earlier answer, and says no to confirmations.
    Correcting,
    /// Says nothing, and may hang up. Its tools time out.
    Silent,
    /// Says what has no bearing on the question, and starts digressions. Its tools return the unexpected.
    Babbling,
    /// Hesitates, puts a slip right, pauses within a number, and makes requests to the line.
    Hesitant,
    /// Means one value and is heard to say another, or means no and is heard to say yes.
    Misheard,
}

impl Manner {
    const ALL: &[Self] = &[
        Self::Cooperative,
        Self::AllAtOnce,
        Self::Mistyping,
        Self::Correcting,
        Self::Silent,
        Self::Babbling,
        Self::Hesitant,
        Self::Misheard,
    ];

    /// Callers who behave in this manner now and then, and cooperate the rest of the time.
    pub fn callers(self) -> impl Strategy<Value = Caller> {
        callers_among(vec![self])
    }
}

/// Callers of every manner. Half keep to one, and half mix them.
pub fn callers() -> impl Strategy<Value = Caller> {
    let of_one_manner =
        (select(Manner::ALL), callers_among(vec![Manner::Cooperative])).prop_map(|(manner, mut caller)| {
            caller.habits.iter_mut().for_each(|habit| habit.manner = manner);
            caller
        });
    prop_oneof![of_one_manner, callers_among(Manner::ALL.to_vec())]
}

fn callers_among(manners: Vec<Manner>) -> impl Strategy<Value = Caller> {
    // Most flows are short and most limits low, but the end of a long flow and a high limit must be reached too.
    let after = prop_oneof![8 => 0..1_usize, 10 => 0..3_usize, 3 => 0..12_usize, 1 => 0..400_usize];
    let turns = prop_oneof![5 => 1..3_usize, 10 => 1..6_usize, 1 => 1..25_usize];
    let habit = (after, select(manners), turns).prop_map(|(after, manner, turns)| Habit { after, manner, turns });
    (vec(habit, 1..=MOST_HABITS), any::<u64>().no_shrink()).prop_map(|(habits, seed)| Caller { habits, seed })
}

/// A simulated user, with the tools that the flow calls. It shrinks toward one who cooperates.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Caller {
    habits: Vec<Habit>,
    seed: u64,
}

/// After so many cooperative turns, so many in another manner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Habit {
    after: usize,
    manner: Manner,
    turns: usize,
}

impl Caller {
    /// For each turn, without end, its manner and the source of its choices.
    pub(super) fn turns(&self) -> impl Iterator<Item = (Manner, Dice)> {
        let spells =
            self.habits.iter().flat_map(|habit| [(Manner::Cooperative, habit.after), (habit.manner, habit.turns)]);
        let manners = spells.flat_map(|(manner, turns)| std::iter::repeat_n(manner, turns));
        // Cooperative turns have their own seeds, so that they stay as they were when a habit is shrunk away.
        let (mut calm, mut unruly) = (Dice::new(self.seed), Dice::new(!self.seed));
        manners.chain(std::iter::repeat(Manner::Cooperative)).map(move |manner| {
            let seeds = if manner == Manner::Cooperative { &mut calm } else { &mut unruly };
            (manner, Dice::new(seeds.seed()))
        })
    }
}
