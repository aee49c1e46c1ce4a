//! Accounts for the words around a value, so that none which changes its meaning is passed over.
//!
//! Spanish puts what describes a noun after it and often drops the subject. So an unknown word casts doubt if it follows
//! the value directly or after "de", if it is the verb that governs the value, or if it opens what is said of it.

mod amount;
mod calendar;

use super::{clause, contact, cues, everyday, lexicon, surroundings};
use crate::language::interface::{
    Candidate, Class, DayBase, Direction, Doubt, Fit, Meaning, Taker, TokenSpan, Utterance, WhichWeek, back, covering,
};
use crate::language::shared::doubt::{UNKNOWN_WORD, doubtful_if};

const CONVENTION: Fit = Fit::Doubtful(Doubt::Convention);

/// How far back in its clause the verb that governs a value is looked for.
const VERB_REACH: usize = 6;

const PAST: &[&str] = &[
    "ultima vez",
    "vez pasada",
    "ya pague",
    "ya he",
    "he pagado",
    "tuve",
    "fui",
    "tenia",
    "teniamos",
    "era",
    "eramos",
    "ibamos",
];

/// "Cobraron", "dijeron".
fn is_their_past(word: &str) -> bool {
    word.ends_with("aron") || word.ends_with("eron")
}

pub(super) fn fit(reply: &Utterance, candidate: &Candidate, all: &[Candidate], taker: Taker) -> Fit {
    let value = ValueInReply { reply, span: &candidate.span, candidate, all, taker };
    let own = match taker.meaning {
        Meaning::Amount(amount, counted) => value.amount(amount, *counted),
        Meaning::Day(day) => value.day(day),
        Meaning::Time { .. } => value.time(),
        Meaning::Choice { .. } => value.option(),
        Meaning::Email(_) => return contact::EMAIL.fit(reply, value.span, all, |at| value.is_unknown(at)),
        Meaning::FromNow(_) | Meaning::Stamp(..) | Meaning::Phone { .. } | Meaning::Code { .. } => return Fit::Whole,
    };
    own.max(doubtful_if(value.is_contested() || value.is_only_mentioned()))
}

/// A value that a field has taken, among the other words of the reply.
struct ValueInReply<'a> {
    reply: &'a Utterance<'a>,
    span: &'a TokenSpan,
    candidate: &'a Candidate,
    all: &'a [Candidate],
    taker: Taker<'a>,
}

impl ValueInReply<'_> {
    fn is_unknown(&self, at: usize) -> bool {
        let (reply, word) = (self.reply, self.reply.word(at));
        let is_in_value =
            covering(self.all, at).is_some_and(|other| other.owner().is_some() || other.meaning.is_calendar());
        let is_known = reply.is_function_word(at)
            || everyday::is_known(word)
            || everyday::approves(word)
            || cues::counted(word).is_some_and(|counted| !counted.is_time());
        reply.is_letters(at)
            && reply.class(at) != Class::Negation
            && !reply.class(at).is_number()
            && !is_in_value
            && !is_known
            && !(self.taker.is_field_word)(lexicon::stem(word))
            && cues::movement_at(reply, at).is_none()
    }

    fn next_value(&self) -> Option<&Candidate> {
        self.all.get(self.all.partition_point(|other| other.span.start < self.span.end))
    }

    fn is_led_by(&self, phrases: &[&str]) -> bool {
        let start = self.span.start - usize::from(lexicon::is_article(self.reply.word_before(self.span.start)));
        self.reply.phrase_before(start, phrases).is_some()
    }

    fn is_followed_by(&self, phrases: &[&str]) -> bool {
        self.reply.any_phrase(self.span.end, phrases).is_some()
    }

    /// Whether a "no" follows that may take the value back, or rule out the next one: "cuatro no cinco".
    fn is_contested(&self) -> bool {
        let Some(next) = self.next_value() else { return surroundings::is_taken_back(self.reply, self.span.end) };
        let no = self.reply.skip(self.span.end, ",");
        let is_contrast = no > self.span.end && !matches!(self.taker.meaning, Meaning::Amount(..));
        self.reply.is(no, "no")
            && next.is_negated
            && next.span.start <= no + 2
            && next.is_like(self.candidate)
            && !is_contrast
    }

    /// Whether the reply tells what happened or what is so, where a wish was asked for: "ya pagué 200", "mi saldo es de
    /// 300", "dudo que pueda el viernes", "el viernes, estoy fuera". A reply with several values is plainly a request.
    fn is_only_mentioned(&self) -> bool {
        let (reply, taker) = (self.reply, self.taker);
        let mut owners = self.all.iter().take(2 * VERB_REACH).filter_map(Candidate::owner);
        if !taker.is_asked || owners.any(|owner| Some(owner) != self.candidate.owner()) {
            return false;
        }
        // Any other day says for itself whether it is past.
        let is_timeless = match taker.meaning {
            Meaning::Day(day) => matches!(day.base, DayBase::Weekday(_, WhichWeek::Plain)),
            meaning => !meaning.is_calendar(),
        };
        let is_past = |at: usize| {
            let is_own_past = reply.raw(at).ends_with(['é', 'í'])
                && !reply.word(at).ends_with("re")
                && !reply.is_function_word(at)
                && everyday::is_verb(reply.word(at));
            // "Era para el lunes" is only polite.
            let is_told = reply.any_phrase(at, PAST).is_some() && reply.phrase(at, "era para").is_none();
            is_own_past || is_told || (is_their_past(reply.word(at)) && reply.is_any(back(at, 1), &["me", "nos"]))
        };
        let asks_of_past = || {
            reply.question().split(|mark: char| !mark.is_alphabetic()).any(|word| {
                word.ends_with('ó') || is_their_past(word) || matches!(word, "fue" | "ha" | "era" | "eran" | "tenía")
            })
        };
        let asks_what_is_held =
            || ["tiene", "dispon", "presupuesto", "debe"].iter().any(|root| reply.question().contains(root));
        let is_other_sum = |at: usize| {
            taker.is_money
                && ((reply.is_any(at, &["debo", "tengo", "quedan", "falta", "faltan", "falte"])
                    && !reply.is(at + 1, "que")
                    && !asks_what_is_held())
                    || (reply.is(at, "mi") && self.is_unknown(at + 1) && reply.is_any(at + 2, &["es", "era"])))
        };
        let is_doubted = |at: usize| {
            reply.is_any(at, &["dudo", "dificil", "olvide", "olvida", "cancele", "cancela", "cancelar"])
                && !(taker.is_field_word)(lexicon::stem(reply.word(at)))
        };
        let mut lead = (0..self.span.start).rev().take(2 * VERB_REACH).take_while(|&at| !reply.ends_clause(at));
        let is_reported =
            lead.any(|at| (is_timeless && is_past(at) && !asks_of_past()) || is_other_sum(at) || is_doubted(at));
        let remark = reply.skip_any(self.span.end, &[", pero", ",", "pero", "?"]);
        let is_last = self.next_value().is_none() && !matches!(taker.meaning, Meaning::Amount(..));
        let has_stray_remark = is_last
            && remark > self.span.end
            && reply.is_any(remark, &["estoy", "tengo", "trabajo", "soy", "me"])
            && !reply.words(remark..reply.len().min(remark + VERB_REACH)).any(everyday::approves);
        is_reported || has_stray_remark
    }

    /// Whether the value only bounds the one that is meant: "después del viernes", "500 como mucho".
    fn is_bound(&self) -> bool {
        let traits = self.taker.traits;
        let is_own_end = (self.is_led_by(&["hasta"]) && traits.firm_direction() == Some(Direction::To))
            || (self.is_led_by(&["desde", "a partir de", "a partir del"])
                && traits.firm_direction() == Some(Direction::From));
        let is_rough = self.is_followed_by(&["mas o menos"]);
        self.candidate.cues.range_end.is_some()
            && !is_own_end
            && !is_rough
            && !self.taker.is_range
            && !traits.asks_for_limit
    }

    /// Whether the speaker says what they are or do then, in a word that is not known to welcome it: "trabajo el lunes".
    fn follows_unknown_state(&self) -> bool {
        let reply = self.reply;
        let lead = || (0..self.span.start).rev().take(VERB_REACH).take_while(|&at| !reply.ends_clause(at));
        let is_state =
            |at: usize| matches!(reply.word(at), "estoy" | "estamos" | "estare" | "estaremos" | "estar" | "ando");
        let owns = |at: usize| {
            matches!(reply.word(at), "tengo" | "tenemos" | "tendre")
                && !reply.is_any(at + 1, &["libre", "tiempo", "hueco", "disponible", "disponibilidad"])
        };
        let is_own_verb = |at: usize| {
            let opens_clause = at == 0
                || reply.ends_clause(at - 1)
                || reply.is_any(at - 1, &["yo", "me", "nos", "que", "nosotros"])
                || reply.is_filler(at - 1);
            opens_clause
                && self.is_unknown(at)
                && (reply.word(at).ends_with("mos") || reply.raw(at).ends_with(['o', 'O']))
        };
        let has_unknown_after = |verb: usize| (verb + 1..self.span.start).any(|at| self.is_unknown(at));
        // "Salgo del trabajo a las cinco" says when the speaker is free.
        let is_errand = |verb: usize| {
            matches!(self.taker.meaning, Meaning::Time { .. })
                && reply.is_any(verb, &["salgo", "salimos", "entro", "entramos", "termino", "empiezo"])
                && (verb + 1..self.span.start).any(|at| self.is_unknown(at) && !reply.is_capitalised(at))
        };
        lead().any(|at| {
            is_own_verb(at)
                || (is_state(at) && has_unknown_after(at))
                || is_errand(at)
                || (owns(at) && self.taker.meaning.is_calendar())
                || reply.phrase(at, "de viaje").is_some()
        })
    }

    /// Whether what is said of the value opens with a word that is not known to accept it: "el lunes trabajo".
    fn has_unclear_predicate(&self) -> bool {
        let reply = self.reply;
        let words = surroundings::predicate(
            reply,
            self.span.end,
            self.next_value().map_or(reply.len(), |next| next.span.start),
        );
        if lexicon::is_preposition(reply.word(words.start)) || reply.words(words.clone()).any(everyday::approves) {
            return false;
        }
        reply.holds(words.clone(), &["tengo", "tenemos"]) || words.into_iter().any(|at| self.is_unknown(at))
    }

    /// "Viernes Santo", "miércoles de ceniza", "pizza de piña".
    fn is_described(&self) -> bool {
        let at = self.reply.skip_any(self.span.end, &["de la", "de", "del", "-"]);
        self.is_unknown(at) && !lexicon::is_comment(self.reply.word(at))
    }

    fn option(&self) -> Fit {
        let (reply, span) = (self.reply, self.span);
        let before = back(span.start, 1);
        let is_rank = matches!(reply.class(span.start), Class::Ordinal(_));
        // "Un segundo" asks for a moment, and "primero dígame" opens another matter.
        let opens_talk = !lexicon::is_article(reply.word(before))
            && reply.is_word(reply.skip(span.end, ","))
            && !reply.is_filler(reply.skip(span.end, ","))
            && reply.is(span.start, "primero");
        if is_rank && (reply.is(before, "un") && !lexicon::may_be_noun(reply, span.end) || opens_talk) {
            return Fit::Spoiled;
        }
        let links =
            |at: &usize| lexicon::is_determiner(reply.word(*at)) || reply.is_any(*at, &["de", "del", "a", "al"]);
        let governor = (0..span.start).rev().take(3).find(|at| !links(at)).unwrap_or(back(0, 1));
        // In "un pastel de limón" the option describes what is being ordered.
        let describes_noun = (lexicon::is_article(reply.word_before(governor))
            || reply.class(back(governor, 1)).is_number())
            && !reply.is_any(governor, &["poco", "extra", "problema"]);
        let is_compared = reply
            .is_any(before, &["muy", "mas", "menos", "demasiado", "tan", "medio", "extra", "super", "entre"])
            || self.is_led_by(&["mas que", "menos que", "grande que"]);
        // "¿Gambas? Puaj."
        let last_word = reply.trim(span.end..reply.len());
        let has_last_word = last_word.len() == 1 && self.is_unknown(last_word.start);
        // A comma does not show where a negation ends: "sin pepinillos, cebolla".
        let may_be_negated = self.taker.is_list
            && reply.is(before, ",")
            && covering(self.all, back(before, 1)).is_some_and(|earlier| earlier.is_negated);
        // "Me queda metformina" says what is not needed.
        let is_left_over = reply.is_any(governor, &["queda", "quedan"]);
        let is_asked_about = (0..span.start)
            .rev()
            .take(VERB_REACH)
            .take_while(|&at| !clause::ends_sentence(reply, at))
            .any(|at| reply.is_letters(at) && clause::opens_question(reply, at) && !reply.is(at + 1, "tal"));
        doubtful_if(
            (self.is_unknown(governor) && !describes_noun)
                || is_compared
                || has_last_word
                || may_be_negated
                || is_asked_about
                || is_left_over
                || self.is_described()
                || self.follows_unknown_state()
                || self.has_unclear_predicate(),
        )
    }
}
