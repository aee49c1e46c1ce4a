//! The words that change a day or a time.

use super::{CONVENTION, ValueInReply, doubtful_if};
use crate::language::interface::{Candidate, Class, Day, DayBase, Fit, Year, back, covering};
use crate::language::spanish::lexicon;

impl ValueInReply<'_> {
    pub(super) fn day(&self, day: &Day) -> Fit {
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
        let is_shifted =
            self.is_followed_by(&[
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
            ]) || self.is_led_by(&["vispera de", "vispera del", "semana de", "semana del", "de aqui a", "de aqui al"])
                || (is_weekday && reply.is_any(back(self.span.start, 1), &["un", "los"]));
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

    pub(super) fn time(&self) -> Fit {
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
        let is_rough = self.is_followed_by(&["y pico", "y algo", "pasadas", "menos", "y tantos"])
            || self.is_led_by(&["casi", "pasado", "pasada", "pasando"]);
        let is_local = reply.phrase(next, "hora local").is_some();
        let is_placed = self.is_unknown(self.span.end + 1)
            && (reply.is(self.span.end, "de")
                || (reply.is(self.span.end, "en") && reply.is_capitalised(self.span.end + 1)));
        doubtful_if(
            is_rough || is_placed || self.follows_unknown_state() || (self.has_unclear_predicate() && !is_local),
        )
    }
}
