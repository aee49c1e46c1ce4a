//! Conversion between units of one family.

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
    pub(crate) const CELSIUS: Self = Self { family: Family::Temperature, size: 1.0, offset: 273.15 };
    pub(crate) const FAHRENHEIT: Self = Self { family: Family::Temperature, size: 5.0 / 9.0, offset: 459.67 };
    pub(crate) const KELVIN: Self = Self::of(Family::Temperature, 1.0);
    pub(crate) const METER: Self = Self::of(Family::Length, 1.0);
    pub(crate) const CENTIMETER: Self = Self::of(Family::Length, 0.01);
    pub(crate) const KILOMETER: Self = Self::of(Family::Length, 1000.0);
    pub(crate) const MILE: Self = Self::of(Family::Length, 1609.344);
    pub(crate) const FOOT: Self = Self::of(Family::Length, 0.3048);
    pub(crate) const INCH: Self = Self::of(Family::Length, 0.0254);
    pub(crate) const YARD: Self = Self::of(Family::Length, 0.9144);
    pub(crate) const GRAM: Self = Self::of(Family::Mass, 1.0);
    pub(crate) const KILOGRAM: Self = Self::of(Family::Mass, 1000.0);
    pub(crate) const POUND: Self = Self::of(Family::Mass, 453.592_37);
    pub(crate) const OUNCE: Self = Self::of(Family::Mass, 28.349_523_125);
    pub(crate) const SECOND: Self = Self::of(Family::Duration, 1.0);
    pub(crate) const MINUTE: Self = Self::of(Family::Duration, 60.0);
    pub(crate) const HOUR: Self = Self::of(Family::Duration, 3600.0);
    pub(crate) const DAY: Self = Self::of(Family::Duration, 86_400.0);
    pub(crate) const WEEK: Self = Self::of(Family::Duration, 604_800.0);
    pub(crate) const MILLILITER: Self = Self::of(Family::Volume, 1.0);
    pub(crate) const LITER: Self = Self::of(Family::Volume, 1000.0);
    pub(crate) const GALLON: Self = Self::of(Family::Volume, 3_785.411_784);
    pub(crate) const CUP: Self = Self::of(Family::Volume, 236.588_236_5);

    const fn of(family: Family, size: f64) -> Self {
        Self { family, size, offset: 0.0 }
    }

    /// How much of the other unit one of these is, if they are of one family.
    pub(crate) fn share_of(self, other: Self) -> Option<f64> {
        (self.family == other.family).then_some(self.size / other.size)
    }

    /// Rounds to four decimals. Units of two families give nothing.
    pub(crate) fn convert(self, value: f64, to: Self) -> Option<f64> {
        let converted = (value + self.offset) * self.size / to.size - to.offset;
        // Adding zero turns a rounded -0 into 0.
        (self.family == to.family).then_some((converted * 1e4).round() / 1e4 + 0.0)
    }
}
