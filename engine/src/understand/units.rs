//! Conversion between units of one family.

use super::english::units::unit_named;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Family {
    Temperature,
    Length,
    Mass,
    Duration,
    Volume,
}

/// A value in this unit is `(value + offset) * size` in its family's base unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Unit {
    family: Family,
    size: f64,
    offset: f64,
}

impl Unit {
    pub(super) const CELSIUS: Self = Self { family: Family::Temperature, size: 1.0, offset: 273.15 };
    pub(super) const FAHRENHEIT: Self = Self { family: Family::Temperature, size: 5.0 / 9.0, offset: 459.67 };
    pub(super) const KELVIN: Self = Self::of(Family::Temperature, 1.0);
    pub(super) const METER: Self = Self::of(Family::Length, 1.0);
    pub(super) const CENTIMETER: Self = Self::of(Family::Length, 0.01);
    pub(super) const KILOMETER: Self = Self::of(Family::Length, 1000.0);
    pub(super) const MILE: Self = Self::of(Family::Length, 1609.344);
    pub(super) const FOOT: Self = Self::of(Family::Length, 0.3048);
    pub(super) const INCH: Self = Self::of(Family::Length, 0.0254);
    pub(super) const YARD: Self = Self::of(Family::Length, 0.9144);
    pub(super) const GRAM: Self = Self::of(Family::Mass, 1.0);
    pub(super) const KILOGRAM: Self = Self::of(Family::Mass, 1000.0);
    pub(super) const POUND: Self = Self::of(Family::Mass, 453.592_37);
    pub(super) const OUNCE: Self = Self::of(Family::Mass, 28.349_523_125);
    pub(super) const SECOND: Self = Self::of(Family::Duration, 1.0);
    pub(super) const MINUTE: Self = Self::of(Family::Duration, 60.0);
    pub(super) const HOUR: Self = Self::of(Family::Duration, 3600.0);
    pub(super) const DAY: Self = Self::of(Family::Duration, 86_400.0);
    pub(super) const WEEK: Self = Self::of(Family::Duration, 604_800.0);
    pub(super) const MILLILITER: Self = Self::of(Family::Volume, 1.0);
    pub(super) const LITER: Self = Self::of(Family::Volume, 1000.0);
    pub(super) const GALLON: Self = Self::of(Family::Volume, 3_785.411_784);
    pub(super) const CUP: Self = Self::of(Family::Volume, 236.588_236_5);

    const fn of(family: Family, size: f64) -> Self {
        Self { family, size, offset: 0.0 }
    }

    /// The unit that a flow calls by this name.
    pub(super) fn declared(name: &str) -> Option<Self> {
        unit_named(&name.trim().to_lowercase())
    }

    /// Rounds to four decimals. Units of two families give nothing.
    pub(super) fn convert(self, value: f64, to: Self) -> Option<f64> {
        let converted = (value + self.offset) * self.size / to.size - to.offset;
        // Adding zero turns a rounded -0 into 0.
        (self.family == to.family).then_some((converted * 1e4).round() / 1e4 + 0.0)
    }
}

pub(crate) fn can_convert(unit: &str, to: &str) -> bool {
    Unit::declared(unit).zip(Unit::declared(to)).is_some_and(|(unit, to)| unit.family == to.family)
}
