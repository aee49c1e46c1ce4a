//! A beam search for the cheapest ways through a reply's readings.

use smallvec::SmallVec;

use crate::language::{Cost, SymbolStep, TokenSpan};

/// No code, name or date takes more tokens, even with a sentence around it. This bounds the search.
pub(super) const MOST_TOKENS: usize = 80;

/// How many paths are kept at each token.
const WIDTH: usize = 32;

/// A path that costs this much more than the best at the same token is dropped.
const MARGIN: Cost = 48;

pub(super) type Symbols<T> = SmallVec<[T; 12]>;

#[derive(Clone)]
pub(super) struct SymbolPath<T> {
    pub(super) symbols: Symbols<T>,
    pub(super) cost: Cost,
}

impl<T: Clone> SymbolPath<T> {
    pub(super) fn new(symbols: impl IntoIterator<Item = T>) -> Self {
        Self { symbols: symbols.into_iter().collect(), cost: 0 }
    }

    pub(super) fn with(&self, symbols: &[T], cost: Cost) -> Self {
        Self { symbols: self.symbols.iter().chain(symbols).cloned().collect(), cost: self.cost.saturating_add(cost) }
    }
}

impl SymbolPath<char> {
    pub(super) fn text(&self) -> String {
        self.symbols.iter().collect()
    }
}

/// The paths through all of `span`, cheapest first, with each symbol taken as it was read.
pub(super) fn paths<T: Clone + Ord>(steps: &[SymbolStep<T>], span: TokenSpan) -> Vec<SymbolPath<T>> {
    let append = |path: &SymbolPath<T>, symbol: &T, next: &mut Vec<SymbolPath<T>>| {
        next.push(path.with(std::slice::from_ref(symbol), 0));
    };
    paths_by(steps, span, SymbolPath::new([]), append)
}

/// As `paths`, from `start`, where `extend` says what a path may become when a symbol is read.
pub(super) fn paths_by<T: Clone + Ord>(
    steps: &[SymbolStep<T>],
    span: TokenSpan,
    start: SymbolPath<T>,
    extend: impl Fn(&SymbolPath<T>, &T, &mut Vec<SymbolPath<T>>),
) -> Vec<SymbolPath<T>> {
    let mut arrivals = vec![Vec::new(); span.len()];
    let mut here = vec![start];
    for at in span.clone() {
        for step in steps.iter().filter(|step| step.tokens.start == at) {
            let mut paths: Vec<_> = here.iter().map(|path| path.with(&[], step.cost)).collect();
            for symbol in &step.symbols {
                let mut next = Vec::new();
                paths.iter().for_each(|path| extend(path, symbol, &mut next));
                paths = best(next);
            }
            if let Some(arrived) = arrivals.get_mut(step.tokens.end - 1 - span.start) {
                arrived.append(&mut paths);
            }
        }
        here = best(arrivals.get_mut(at - span.start).map(std::mem::take).unwrap_or_default());
    }
    here
}

fn best<T: Ord>(mut paths: Vec<SymbolPath<T>>) -> Vec<SymbolPath<T>> {
    let limit = paths.iter().map(|path| path.cost).min().unwrap_or(0).saturating_add(MARGIN);
    paths.retain(|path| path.cost <= limit);
    paths.sort_by(|a, b| a.symbols.cmp(&b.symbols).then(a.cost.cmp(&b.cost)));
    paths.dedup_by(|path, before| path.symbols == before.symbols);
    paths.sort_by_key(|path| path.cost);
    paths.truncate(WIDTH);
    paths
}
