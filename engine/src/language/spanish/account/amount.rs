//! The words that change an amount.

use super::{CONVENTION, UNKNOWN_WORD, ValueInReply};
use crate::language::interface::{Amount, Candidate, Class, Counted, Fit, Meaning, back};
use crate::language::shared::number::mark_before_three_digits;
use crate::language::spanish::{clause, cues, lexicon};

impl ValueInReply<'_> {
    pub(super) fn amount(&self, amount: &Amount, counted: Option<Counted>) -> Fit {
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
        let counts_unknown =
            self.is_unknown(span.end) && !lexicon::is_comment(next) && !self.is_followed_by(&["nada mas"]);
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
            _ if self.is_rate(after_noun) || self.is_left_open(after_noun) => UNKNOWN_WORD,
            _ if self.may_mend_part(amount) => CONVENTION,
            _ if has_one_decimal || is_spaced || reply.holds(span.clone(), &["par"]) => CONVENTION,
            _ => Fit::Whole,
        }
    }

    fn earlier_value(&self) -> Option<&Candidate> {
        self.all.get(self.all.partition_point(|other| other.span.start < self.span.start).checked_sub(1)?)
    }

    /// Whether the amount is one of several: "dos por habitación", "500 a cada uno", "dos billetes de 500".
    fn is_rate(&self, after_noun: usize) -> bool {
        let reply = self.reply;
        let is_asked =
            |at: usize| (self.taker.is_field_word)(lexicon::stem(reply.word(at))) && !reply.is_capitalised(at);
        let per = reply.any_phrase(after_noun, &["por", "al"]).filter(|&at| {
            (cues::counted(reply.word(at)).is_some() || reply.is_any(at, &["cabeza", "mesa", "quincena"]))
                && !is_asked(at)
        });
        let each = reply.any_phrase(after_noun, &["cada", "a cada", "para cada", "en cada", "por cada"]);
        let is_multiplied = self.taker.is_money
            && self.is_led_by(&["de"])
            && self.earlier_value().is_some_and(|count| {
                count.owner().is_none()
                    && count.span.end + 2 == self.span.start
                    && !reply.is_any(count.span.start, &["un", "una"])
            });
        per.is_some() || each.is_some_and(|at| !is_asked(at)) || is_multiplied
    }

    /// "Quinientos o lo que sea", "cuatro y tal vez uno más", "cuatro sin contarme".
    fn is_left_open(&self, after_noun: usize) -> bool {
        let reply = self.reply;
        let next = reply.skip_any(reply.skip(after_noun, ","), &["y", "aunque", "pero"]);
        let may_grow = reply.any_phrase(next, clause::MAYBE).is_some()
            && (self.next_value().is_some_and(|other| other.owner().is_none())
                || reply.holds(next..next + 6, &["mas", "otro", "otra"]));
        let leaves_out =
            reply.is(next, "sin") && ["conta", "inclui"].iter().any(|root| reply.word(next + 1).starts_with(root));
        may_grow || leaves_out || reply.any_phrase(next, &["o lo que", "o algo"]).is_some()
    }

    /// Whether a repair may replace only the end of a number: "mil quinientos, perdón, seiscientos".
    fn may_mend_part(&self, amount: &Amount) -> bool {
        self.earlier_value().is_some_and(|earlier| {
            let Meaning::Amount(old, _) = earlier.meaning else { return false };
            let front = 10_f64.powf(old.value.log10().floor());
            amount.value < front
                && old.value % front > 0.0
                && !self.reply.is_digits(earlier.span.start)
                && clause::relation(self.reply, &earlier.span, self.span).is_repair
        })
    }
}
