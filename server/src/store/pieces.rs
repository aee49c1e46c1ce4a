//! Cuts a long answer into pieces, so that what a session's answers have in common is stored once.
//!
//! Where a cut falls depends on the bytes before it and not on its offset. So text that only moved, as a large variable
//! does when the messages before it change, gives the same pieces.

/// An answer that begins so is not the answer itself, but the names of its pieces with commas between them.
pub(super) const IN_PIECES: &str = "pieces:";
/// A shorter answer is stored whole, since its first and last pieces change with every turn.
const MIN_LENGTH: usize = 16 << 10;
const MIN_PIECE: usize = 2 << 10;
const MAX_PIECE: usize = 8 << 10;
/// Any odd number with well-mixed bits.
const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;

/// None if `text` is best stored whole.
pub(super) fn cut(text: &[u8]) -> Option<Vec<&[u8]>> {
    if text.len() < MIN_LENGTH {
        return None;
    }
    let (mut pieces, mut rest) = (Vec::new(), text);
    while let Some(window) = rest.get(..MAX_PIECE) {
        let (piece, after) = rest.split_at(best_cut(window));
        pieces.push(piece);
        rest = after;
    }
    pieces.push(rest);
    Some(pieces)
}

/// Where the hash of the last 64 bytes is greatest.
fn best_cut(window: &[u8]) -> usize {
    let hashes = window.iter().scan(0_u64, |hash, &byte| {
        *hash = (*hash << 1).wrapping_add(u64::from(byte).wrapping_mul(SPREAD));
        Some(*hash)
    });
    hashes.enumerate().skip(MIN_PIECE).max_by_key(|&(_, hash)| hash).map_or(MAX_PIECE, |(index, _)| index)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn text_that_only_moves_gives_mostly_the_same_pieces() {
        let records: String = (0..4000).map(|index| format!(r#"{{"id":{index},"stock":true}},"#)).collect();
        for shared in [records, "ab".repeat(50_000), r#"{"stock":true},"#.repeat(7000)] {
            let texts: Vec<_> = (0..10).map(|turn| format!("{}{shared}{turn}", "Next? ".repeat(turn * 9))).collect();
            let pieces: Vec<_> = texts.iter().map(|text| cut(text.as_bytes()).unwrap()).collect();
            assert!(pieces.iter().zip(&texts).all(|(pieces, text)| pieces.concat() == text.as_bytes()));
            let distinct: BTreeSet<_> = pieces.concat().into_iter().collect();
            assert!(distinct.iter().map(|piece| piece.len()).sum::<usize>() < 3 * shared.len());
        }
    }
}
