//! Times of day, and the half of the day that they lie in.

use super::Parsed;
use crate::language::interface::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DayPart {
    Am,
    Pm,
    Morning,
    Afternoon,
    Evening,
    Night,
}

/// A time, and whether it is only a number that could be one.
#[derive(Clone, Copy)]
pub(crate) struct SpokenTime {
    pub(crate) clock: Clock,
    pub(crate) is_bare: bool,
}

/// A time before morning or evening is known.
#[derive(Clone, Copy, Default)]
pub(crate) struct ClockFace {
    pub(crate) hour: u32,
    pub(crate) minute: u32,
    pub(crate) second: u32,
    /// The minutes of "ten to".
    pub(crate) less: u32,
    pub(crate) is_24_hour: bool,
    /// It could be nothing but a time.
    pub(crate) is_evident: bool,
}

impl ClockFace {
    pub(crate) fn in_part(self, part: DayPart) -> Clock {
        let hour = match (part, self.hour) {
            (DayPart::Am | DayPart::Morning, 13..) | (DayPart::Pm | DayPart::Afternoon, 0) => return Clock::Impossible,
            // "Quarter to 12 in the morning" is before noon.
            (DayPart::Morning, 12) if self.less > 0 || self.is_24_hour => 12,
            (DayPart::Am | DayPart::Morning, hour) => hour % 12,
            (DayPart::Night | DayPart::Evening, 0 | 12) => 0,
            (DayPart::Night, hour @ 1..=4) => hour,
            (_, hour @ 12..) => hour,
            (_, hour) => hour + 12,
        };
        self.at(hour)
    }

    /// The time in the `part` of the day that was said with it, else in the one that the reply names `elsewhere`.
    pub(crate) fn settled(self, part: Option<DayPart>, elsewhere: impl Fn() -> Option<DayPart>) -> Clock {
        match part {
            Some(part) => self.in_part(part),
            None if self.is_24_hour || !(1..=11).contains(&self.hour) => match elsewhere() {
                // "Tonight at 12" is not noon.
                Some(part @ (DayPart::Night | DayPart::Evening)) if self.hour == 12 && !self.is_24_hour => {
                    self.in_part(part)
                }
                _ => self.at(self.hour),
            },
            None => elsewhere().map_or_else(|| self.in_either_half(), |part| self.in_part(part)),
        }
    }

    fn in_either_half(self) -> Clock {
        match self.at(self.hour) {
            Clock::At { hour, minute, .. } => Clock::Ambiguous { hour, minute },
            other => other,
        }
    }

    pub(crate) fn at(self, hour: u32) -> Clock {
        const MINUTES_A_DAY: u32 = 24 * 60;
        if hour > 23 || self.minute > 59 || self.second > 59 {
            return Clock::Impossible;
        }
        let minutes = (hour * 60 + self.minute + MINUTES_A_DAY - self.less) % MINUTES_A_DAY;
        Clock::At { hour: minutes / 60, minute: minutes % 60, second: self.second }
    }
}

/// The hour that all these parts of the day make of an hour before noon, if they agree.
pub(crate) fn hour_in_parts(hour: u32, parts: impl Iterator<Item = DayPart>) -> Option<u32> {
    let face = ClockFace { hour: if hour == 0 { 12 } else { hour }, ..ClockFace::default() };
    let mut hours = parts.map(|part| face.in_part(part));
    let first @ Clock::At { hour, .. } = hours.next()? else { return None };
    hours.all(|other| other == first).then_some(hour)
}

/// "15:30", "8.30" and "7:56:13". `face` holds the hour, whose digits stand at this token.
pub(crate) fn with_written_minutes(reply: &Utterance, at: usize, mut face: ClockFace) -> Parsed<ClockFace> {
    face.minute = reply.digits(at + 2, 2..=2)?;
    face.is_evident = reply.is(at + 1, ":");
    let second = reply.digits(at + 4, 2..=2).filter(|_| reply.joins_digits(at + 3, ":"));
    face.second = second.unwrap_or(0);
    Some((face, if second.is_some() { at + 5 } else { at + 3 }))
}
