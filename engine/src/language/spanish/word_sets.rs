//! The words that may stand in for each other.

use crate::language::interface::WordSets;

pub(super) const WORD_SETS: WordSets = WordSets {
    digits: [
        &["cero"],
        &["uno"],
        &["dos"],
        &["tres"],
        &["cuatro"],
        &["cinco"],
        &["seis"],
        &["siete"],
        &["ocho"],
        &["nueve"],
    ],
    kinds: &[
        "enero febrero marzo abril mayo junio julio agosto septiembre setiembre octubre noviembre diciembre",
        "ene feb mar abr may jun jul ago sep oct nov dic",
        "diez once doce trece catorce quince dieciséis dieciseis diecisiete dieciocho diecinueve",
        "veinte veintiuno veintidós veintidos veintitrés veintitres veinticuatro veinticinco",
        "veintiséis veintiseis veintisiete veintiocho veintinueve",
        "treinta cuarenta cincuenta sesenta setenta ochenta noventa",
        "doscientos trescientos cuatrocientos quinientos seiscientos setecientos ochocientos novecientos",
    ],
};
