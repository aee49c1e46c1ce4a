//! What English letters, digits and names sound like.

/// The characters that a word sounds just like.
pub(super) fn homophone(word: &str) -> Option<&'static str> {
    Some(match word {
        "ay" | "aye" | "eh" => "a",
        "be" | "bee" => "b",
        "see" | "sea" | "cee" => "c",
        "dee" => "d",
        "ee" => "e",
        "ef" | "eff" => "f",
        "gee" => "g",
        "aitch" | "haitch" => "h",
        "eye" => "i",
        "jay" => "j",
        "kay" => "k",
        "el" | "ell" | "elle" => "l",
        "em" => "m",
        "en" => "n",
        "oh" | "owe" => "o",
        "pee" | "pea" => "p",
        "cue" | "queue" | "kew" => "q",
        "are" | "ar" => "r",
        "es" | "ess" => "s",
        "tea" | "tee" => "t",
        "you" | "ewe" | "yew" => "u",
        "vee" => "v",
        "ex" => "x",
        "why" | "wye" => "y",
        "zed" | "zedd" | "zee" => "z",
        "won" => "1",
        "to" | "too" => "2",
        "for" | "fore" => "4",
        "ate" => "8",
        _ => return None,
    })
}

/// The characters that a word sounds much like, or that a recogniser writes it for.
pub(super) fn near_homophones(word: &str) -> &'static [&'static str] {
    match word {
        "hey" => &["a"],
        "the" => &["b", "d", "v"],
        "she" => &["c"],
        "day" => &["d"],
        "he" | "eat" => &["e"],
        "if" => &["f"],
        "age" | "page" | "hatch" | "each" | "height" => &["h"],
        "ok" | "okay" => &["k"],
        "i'll" | "al" | "all" => &["l"],
        "am" | "i'm" => &["m"],
        "and" | "an" | "in" | "+" | "&" => &["n"],
        "pay" => &["p"],
        "cute" => &["q"],
        "our" | "ah" => &["r"],
        "or" => &["r", "4"],
        "as" | "ass" | "yes" | "is" | "it's" => &["s"],
        "we" => &["v"],
        "ax" | "axe" | "eggs" | "@" => &["x"],
        "said" | "set" | "that" => &["z"],
        "note" | "naught" => &["0"],
        "want" => &["1"],
        "free" | "tree" => &["3"],
        "full" | "fall" => &["4"],
        // Recognisers write numbers as Roman numerals.
        "v" => &["5"],
        "sex" | "sick" | "sicks" => &["6"],
        "it" => &["8"],
        "nein" | "niner" => &["9"],
        "any" => &["ne"],
        "easy" => &["ez"],
        "empty" => &["mt"],
        "envy" => &["nv"],
        "essay" => &["sa"],
        "ivy" => &["iv"],
        _ => &[],
    }
}

/// Whether a token may be only the vowel in the name of the letter beside it: "a f" for "eff", "b e" for "bee".
pub(super) fn is_echo(before: &str, word: &str, after: &str) -> bool {
    let is_one_of = |token: &str, letters: &str| token.len() == 1 && letters.contains(token);
    match word {
        "a" => is_one_of(after, "fhlmnrsx") || is_one_of(before, "jk"),
        "e" => is_one_of(after, "flmnsx") || is_one_of(before, "bcdgptv"),
        "8" | "hey" => after == "h",
        _ => false,
    }
}

/// Characters whose names differ in one sound that a phone line carries badly.
pub(super) const CLOSE: &[&str] = &["FS", "MN", "BD", "BP", "PT", "DT", "GJ", "A8", "H8", "SX", "AE"];

/// Characters whose names rhyme, or that recognisers are seen to mix up.
pub(super) const LOOSE: &[&str] = &["BCDEGPTV", "AJK", "FSX", "LO", "Q2", "QU", "CZ", "E8", "IY", "IR", "AR", "Z0"];

/// Spellings of one sound, in the order in which they are rewritten. `^` and `$` are the ends of the word, and capitals
/// stand for sounds. Short vowels are kept apart, since they are all that tells Tim from Tom.
#[rustfmt::skip]
const RESPELLINGS: &[(&str, &str)] = &[
    ("^steph", "^stev"), ("ph", "f"), ("^wr", "^r"), ("^rh", "^r"), ("^kn", "^n"), ("^wh", "^w"), ("^mac", "^mc"),
    ("chr", "kr"), ("ch", "C"), ("sh", "S"), ("th", "T"), ("ck", "k"), ("dg", "j"), ("ge", "je"), ("ce", "se"),
    ("ci", "si"), ("cy", "sy"), ("c", "k"), ("x", "ks"), ("eigh$", "ee$"), ("ight", "ite"), ("ah$", "a$"), ("ohn", "on"),
    ("ys$", "ees$"), ("arie$", "arE$"), ("ey$", "ee$"), ("ie$", "ee$"), ("ay", "A"), ("ai", "A"), ("y", "i"), ("ee$", "i$"), ("ee", "E"), ("oa", "O"),
    ("ow$", "O$"), ("owe$", "O$"), ("ew", "u"), ("ir", "ur"), ("elle$", "Q$"), ("ette$", "W$"),
];

/// A key that names share when they are one name to the ear: Jon and John, Catherine and Katherine.
pub(super) fn sound(word: &str) -> String {
    let is_vowel = |letter: &char| "aeiouAEIOU".contains(*letter);
    let marked = format!("^{word}$");
    let respelled = RESPELLINGS.iter().fold(marked, |text, (spelling, sound)| text.replace(spelling, sound));
    let mut letters: Vec<char> = respelled.trim_matches(['^', '$']).chars().collect();
    // A final "e" is silent. It lengthens the vowel before a single consonant, and stresses the last syllable.
    let has_final_e = letters.last() == Some(&'e') && letters.iter().filter(|letter| is_vowel(letter)).count() > 1;
    if has_final_e {
        letters.pop();
        if let [.., vowel, consonant] = letters.as_mut_slice()
            && is_vowel(vowel)
            && !is_vowel(consonant)
        {
            vowel.make_ascii_uppercase();
        }
    }
    letters.dedup_by(|letter, before| letter == before && !is_vowel(letter));
    // The vowel of an unstressed last syllable is the same however it is written: Allan, Allen.
    if let [start @ .., vowel @ ('a' | 'e' | 'i' | 'o'), 'n' | 'r' | 'l' | 'd'] = letters.as_mut_slice()
        && start.iter().rev().skip(1).any(is_vowel)
        && !has_final_e
    {
        *vowel = 'U';
    }
    letters.into_iter().collect()
}
