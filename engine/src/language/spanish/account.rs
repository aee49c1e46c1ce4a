//! Accounts for the words around a value, so that none which changes its meaning is passed over.
//!
//! Spanish puts what describes a noun after it and often drops the subject. So an unknown word casts doubt if it follows
//! the value directly or after "de", if it is the verb that governs the value, or if it opens what is said of it.

use super::{clause, contact, cues, everyday, lexicon, surroundings};
use crate::language::interface::{
    Amount, Candidate, Class, Counted, Day, DayBase, Direction, Doubt, Fit, Meaning, Span, Taker, Utterance, WhichWeek,
    Year, back, covering,
};
use crate::language::shared::number::mark_before_three_digits;

const UNKNOWN_WORD: Fit = Fit::Doubtful(Doubt::UnknownWord);
const CONVENTION: Fit = Fit::Doubtful(Doubt::Convention);

/// How far back in its clause the verb that governs a value is looked for.
const VERB_REACH: usize = 6;

pub(super) fn fit(reply: &Utterance, candidate: &Candidate, all: &[Candidate], taker: Taker) -> Fit {
    let value = Setting { reply, span: &candidate.span, candidate, all, taker };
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

fn doubtful_if(is_in_doubt: bool) -> Fit {
    if is_in_doubt { UNKNOWN_WORD } else { Fit::Whole }
}

/// A value that a field has taken, among the other words of the reply.
struct Setting<'a> {
    reply: &'a Utterance<'a>,
    span: &'a Span,
    candidate: &'a Candidate,
    all: &'a [Candidate],
    taker: Taker<'a>,
}

impl Setting<'_> {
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
            is_own_past
                || reply
                    .any_phrase(
                        at,
                        &[
                            "ultima vez",
                            "otra vez pague",
                            "vez pasada",
                            "ya pague",
                            "ya he",
                            "he pagado",
                            "tuve",
                            "fui",
                        ],
                    )
                    .is_some()
        };
        let asks_of_past = || {
            reply
                .question()
                .split(|mark: char| !mark.is_alphabetic())
                .any(|word| word.ends_with('ó') || matches!(word, "fue" | "ha"))
        };
        let is_other_sum = |at: usize| {
            taker.is_money
                && (reply.is(at, "debo")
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
        lead().any(|at| {
            is_own_verb(at)
                || (is_state(at) && has_unknown_after(at))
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
        reply.is_any(words.start, &["tengo", "tenemos"]) || words.into_iter().any(|at| self.is_unknown(at))
    }

    /// "Viernes Santo", "miércoles de ceniza", "pizza de piña".
    fn is_described(&self) -> bool {
        let at = self.reply.skip_any(self.span.end, &["de la", "de", "del", "-"]);
        self.is_unknown(at) && !lexicon::is_comment(self.reply.word(at))
    }

    fn amount(&self, amount: &Amount, counted: Option<Counted>) -> Fit {
        let (reply, span, taker) = (self.reply, self.span, self.taker);
        let (next, is_money) = (reply.word(span.end), amount.is_money || taker.is_money);
        let names_own_thing = taker.traits.cues.iter().any(|cue| cue == lexicon::stem(next));
        let is_percent = self.is_followed_by(&["%", "por ciento", "porciento", "por cien"]);
        let is_fraction = !amount.is_money
            && amount.unit.is_none()
            && amount.value > 0.0
            && amount.value < 1.0
            && !reply.holds(span.clone(), &[".", ",", "coma", "punto"]);
        let is_share = (taker.is_money && (is_percent || is_fraction || next == "veces"))
            || (is_fraction && matches!(next, "de" | "del") && counted.is_none())
            || self.is_led_by(&["mitad de", "doble de", "triple de", "tercio de", "parte de", "ciento de", "% de"]);
        let is_moment = amount.unit.is_none()
            && !names_own_thing
            && (["segund", "moment", "ratit", "minutit", "instant"].iter().any(|root| next.starts_with(root))
                || (counted == Some(Counted::Minutes)
                    && taker.traits.counts.is_empty()
                    && (amount.value == 1.0 || self.is_led_by(&["deme", "dame"]))));
        let counts_unknown = self.is_unknown(span.end) && !lexicon::is_comment(next);
        let has_other_unit = taker.converts_units
            && amount.unit.is_none()
            && !names_own_thing
            && !next.starts_with("grado")
            && (counts_unknown || counted.is_some() || is_percent);
        let has_doubtful_mark = mark_before_three_digits(reply, span) == Some(reply.language().decimal_mark());
        if is_share || is_moment || has_other_unit || (has_doubtful_mark && (is_money || taker.is_whole_number)) {
            return Fit::Spoiled;
        }
        if taker.is_range {
            return Fit::Whole;
        }
        let is_counted = counted.is_some() || amount.is_money || amount.unit.is_some() || names_own_thing;
        let counts_other_thing =
            !is_counted && (taker.is_money || !taker.traits.counts.is_empty()) && (counts_unknown || is_percent);
        // Children alone are seldom the whole party.
        let is_part_of_party = counted == Some(Counted::Children)
            && !taker.traits.counts.is_empty()
            && !taker.traits.counts.contains(&Counted::Children);
        let after_noun = span.end + usize::from(counted.is_some());
        let is_relative = (reply
            .any_phrase(
                after_noun,
                &["mas", "menos", "extra", "de mas", "de menos", "adicionales", "de descuento", "y pico", "y algo"],
            )
            .is_some()
            && reply.phrase(after_noun, "mas o menos").is_none())
            || self.is_led_by(&["otros", "otras", "casi"])
            || (is_money && self.is_led_by(&["mas", "menos"]) && !self.is_led_by(&["nada mas", "no mas", "o menos"]));
        // "Siete con cinco" is 7.5 as a number, and may be 7.05 as a price.
        let has_one_decimal = is_money
            && span.len() >= 3
            && reply.is(span.end - 2, "con")
            && matches!(reply.class(span.end - 1), Class::Small(1..=9))
            || is_money && reply.is(back(span.end, 2), "con") && reply.digits(span.end - 1, 1..=1).is_some();
        let is_spaced = !amount.is_money
            && span.len() == 2
            && reply.is_digits(span.start)
            && reply.is_digits(span.start + 1)
            && !reply.word(span.start + 1).starts_with('0');
        match () {
            _ if counts_other_thing || is_part_of_party || is_relative || self.is_bound() => UNKNOWN_WORD,
            _ if has_one_decimal || is_spaced || reply.holds(span.clone(), &["par"]) => CONVENTION,
            _ => Fit::Whole,
        }
    }

    fn day(&self, day: &Day) -> Fit {
        let reply = self.reply;
        let is_weekday = matches!(day.base, DayBase::Weekday(..));
        // "El viernes después de Pascua" is counted from something that is no known day.
        let is_anchored = reply
            .any_phrase(
                self.span.end,
                &["despues de", "despues del", "antes de", "antes del", "siguiente a", "a", "al"],
            )
            .is_some_and(|at| {
                let is_counted_from = reply.is_any(self.span.end, &["despues", "antes", "siguiente"])
                    || reply.is_any(self.span.end - 1, &["siguiente", "anterior"]);
                is_counted_from && !reply.is_any(at, &["las", "la", "comer", "mediodia"])
            });
        let is_feast = self.is_described()
            && (reply.is_any(self.span.end, &["de", "del", "santo", "negro", "gordo"])
                || reply.is_capitalised(self.span.end));
        let is_repeated = self.is_led_by(&["cada", "otro", "todos", "algun", "ciber", "cyber"])
            || matches!(reply.class(back(self.span.start, 1)), Class::Ordinal(_));
        if self.is_bound() || self.is_in_stretch() || (is_weekday && (is_anchored || is_feast || is_repeated)) {
            return Fit::Spoiled;
        }
        // "En ocho días" is a week to many, and "el día siguiente" may follow another day than today.
        let is_idiom = reply.holds(
            self.span.clone(),
            &["ocho dias", "8 dias", "quince dias", "15 dias", "dia siguiente", "siguiente dia", "un par"],
        );
        let is_shifted = self.is_followed_by(&[
            "de la otra",
            "de la semana",
            "de dentro",
            "en ocho",
            "en quince",
            "mas un",
            "mas una",
            "o asi",
            "habil",
            "habiles",
            "laborables",
        ]) || self.is_led_by(&["vispera de", "vispera del", "semana de", "semana del"]);
        // Nobody gives the year of a day only to say that they are busy on it.
        let has_year = matches!(
            day.base,
            DayBase::Date { year: Year::Full(_), .. }
                | DayBase::Numeric { year: Year::Full(_) | Year::TwoDigits(_), .. }
        );
        let own =
            doubtful_if(is_shifted || (!has_year && (self.follows_unknown_state() || self.has_unclear_predicate())));
        own.max(if is_idiom { CONVENTION } else { Fit::Whole })
    }

    /// Whether a number that no other field took is joined to the value: "de 2 a 4 de la tarde", "entre las 2 y 4".
    fn is_in_stretch(&self) -> bool {
        let (reply, link) = (self.reply, back(self.span.start, 1));
        let is_stray = |at: usize| {
            let is_free = |other: &Candidate| {
                (other.owner().is_none()
                    || other.owner() == self.candidate.owner()
                        && !self.reply.holds(self.span.start.saturating_sub(2)..self.span.end + 1, &["o", "u"]))
                    && (other.is_like(self.candidate) || other.meaning.is_bare_number())
            };
            covering(self.all, at).is_some_and(is_free) && !lexicon::may_be_noun(reply, at + 1)
        };
        let is_opened = reply.holds(link.saturating_sub(4)..link.min(reply.len()), &["de", "del", "entre", "desde"]);
        let is_second = is_stray(back(link, 1))
            && (reply.is_any(link, &["o", "u", "-"]) || (is_opened && reply.is_any(link, &["a", "al", "y", "hasta"])));
        let is_first = is_stray(self.span.end + 1) && reply.is_any(self.span.end, &["o", "u", "-", "a", "al", "hasta"]);
        !self.taker.is_range
            && !self.taker.is_list
            && (is_second || is_first || (self.is_led_by(&["entre"]) && self.taker.traits.direction.is_none()))
    }

    fn time(&self) -> Fit {
        let reply = self.reply;
        let next = reply.skip_any(self.span.end, &[",", "(", "."]);
        let is_clock = |at: usize| {
            reply.is_any(at, &["hora", "horario", "tiempo", "zona"])
                && reply.is_word(at + 1)
                && !reply.is(at + 1, "local")
        };
        let is_zone = reply
            .is_any(next, &["utc", "gmt", "cet", "est", "edt", "cst", "cdt", "mst", "pst", "pdt", "et", "pt"])
            || reply.any_phrase(next, &["del este", "del pacifico", "del centro", "en canarias", "de alla"]).is_some();
        if self.is_bound() || self.is_in_stretch() || is_zone || is_clock(next) || is_clock(reply.skip(next, "en")) {
            return Fit::Spoiled;
        }
        let is_rough =
            self.is_followed_by(&["y pico", "y algo", "pasadas", "menos", "y tantos"]) || self.is_led_by(&["casi"]);
        let is_local = reply.phrase(next, "hora local").is_some();
        let is_placed = reply.is(self.span.end, "en")
            && reply.is_capitalised(self.span.end + 1)
            && self.is_unknown(self.span.end + 1);
        doubtful_if(
            is_rough || is_placed || self.follows_unknown_state() || (self.has_unclear_predicate() && !is_local),
        )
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
                || self.is_described()
                || self.follows_unknown_state()
                || self.has_unclear_predicate(),
        )
    }
}
